import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Cluster } from '../api/types';
import type { Draft } from '../forms/paths';
import { OPERATIONS, type OperationType } from './operation-kinds';
import { StartDialog } from './start-dialog';
import { useOffered } from './use-offered';

/** Opens an operation's dialog with some fields filled in. It is left out where the operation is not on offer. */
export function StartButton(props: { cluster: Cluster; type: OperationType; initial: Draft }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!useOffered(props.cluster).includes(props.type)) return null;
  return (
    <>
      <Button variant="default" onClick={() => setOpen(true)}>
        {OPERATIONS[props.type].title}…
      </Button>
      {isOpen && <StartDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
