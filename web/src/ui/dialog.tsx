import { Modal, Stack } from '@mantine/core';
import { createContext, use, useEffect, useState, type ReactNode } from 'react';

export interface Closable {
  onClose: () => void;
}

/** Lets a dialog within a dialog keep Escape to itself. */
const ParentContext = createContext<((isTop: boolean) => void) | undefined>(undefined);

/** The dialog is open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Closable & { title: string; children: ReactNode }): ReactNode {
  // Mantine gives the focus back only when it closes a dialog itself.
  const [opener] = useState(() => {
    const menu = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
    return (menu ? document.getElementById(menu) : document.activeElement) as HTMLElement | null;
  });
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  const [isTop, setTop] = useState(true);
  const setParentTop = use(ParentContext);
  useEffect(() => {
    setParentTop?.(false);
    return () => setParentTop?.(true);
  }, [setParentTop]);
  return (
    <Modal.Root
      opened
      onClose={onClose}
      closeOnEscape={isTop}
      size={640}
      xOffset={8}
      closeOnClickOutside={false}
      returnFocus={false}
    >
      <Modal.Overlay />
      <Modal.Content>
        <Modal.Header role="none">
          <Modal.Title fw={600} fz="lg" className="wrap">
            {title}
          </Modal.Title>
          <Modal.CloseButton aria-label="Close" />
        </Modal.Header>
        <Modal.Body>
          <ParentContext value={setTop}>
            <Stack gap="sm">{children}</Stack>
          </ParentContext>
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
