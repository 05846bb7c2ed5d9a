import type { ReactNode } from 'react';
import { useSession } from '../session/session';
import { Empty } from '../ui/states';

export function NeedsKeys({ namespace, children }: { namespace: string; children: ReactNode }): ReactNode {
  if (useSession().may('keys', namespace)) return children;
  return (
    <Empty title="You may not read this cluster’s keys">
      That is a permission of its own, readKeys. An admin can make a token that has it.
    </Empty>
  );
}
