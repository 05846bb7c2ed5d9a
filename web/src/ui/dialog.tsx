import { Modal, Stack } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';

export interface Closable {
  onClose: () => void;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Closable & { title: string; children: ReactNode }): ReactNode {
  // The library gives the focus back only when it closes a dialog itself.
  const [opener] = useState(() => {
    const menu = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
    return (menu ? document.getElementById(menu) : document.activeElement) as HTMLElement | null;
  });
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  return (
    <Modal.Root opened onClose={onClose} size={640} xOffset={8} closeOnClickOutside={false} returnFocus={false}>
      <Modal.Overlay />
      <Modal.Content>
        <Modal.Header role="none">
          <Modal.Title fw={600} fz="lg" className="wrap">
            {title}
          </Modal.Title>
          <Modal.CloseButton aria-label="Close" />
        </Modal.Header>
        <Modal.Body>
          <Stack gap="sm">{children}</Stack>
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
