import { useState, type ReactNode } from 'react';

interface Props {
  title: string;
  startsOpen?: boolean;
  /** Each new error opens the section, which then stays open while the fault is corrected. */
  error: unknown;
  children: ReactNode;
}

export function FoldedSection({ title, startsOpen = false, error, children }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const [shownError, setShownError] = useState<unknown>(null);
  // The toggle event comes too late to keep it open: a quick correction has cleared the error by then.
  if (error !== shownError) {
    setShownError(error);
    if (error) setIsOpen(true);
  }
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary className="muted">{title}</summary>
      <div style={{ marginTop: 12 }}>{children}</div>
    </details>
  );
}
