import type { ReactNode } from 'react';
import type { Cluster } from '../api/types';
import { Note } from '../ui/states';

/** Says what a move that has ended has left in another place. */
export function MoveNote({ cluster: { status } }: { cluster: Cluster }): ReactNode {
  const { otherPlacement: other, operation } = status;
  if (!other || operation) return null;
  const place = other.targetNamespace ? `namespace ${other.targetNamespace} of ${other.context}` : 'its old place';
  if (other.role === 'Source')
    return <Note>The source of its move is kept in {place}, until you release it under Actions.</Note>;
  return <Note tone="warn">A move has ended with parts of it in {place}. The hub goes on removing them.</Note>;
}
