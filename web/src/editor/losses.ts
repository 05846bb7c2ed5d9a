import type { AppliedItem } from '../api/types';
import { isWithin, valueAt, type Draft } from '../forms/paths';
import { scheduleLossOf } from './schedule-losses';

export interface Losses {
  /** One sentence for each object. */
  warnings: string[];
  /** What must be typed to go on. */
  phrase: string;
}

const SIZES = ['spec.size', 'spec.spread', 'spec.template.spec.size', 'spec.overrides'];
/** Ending a pause carries out whatever was edited during it. */
const PAUSES = ['spec.paused', 'spec.template.spec.paused'];
const POLICIES = ['spec.deletionPolicy', 'spec.template.spec.deletionPolicy'];

function lossOf({ changes, downstream = [] }: AppliedItem, draft: Draft | undefined): string | undefined {
  const touches = (parent: string): boolean => changes.some((path) => isWithin(path, parent));
  const deletion = downstream.find((preview) => preview.deletion)?.deletion;
  if (deletion === 'Delete') return 'Its deletion goes ahead, and its data is destroyed';
  if (deletion === 'RetainData') return 'Its deletion goes ahead, and its applications lose their etcd';
  const planned = downstream.flatMap(({ objects }) => objects);
  if (planned.some(({ action, kind: of }) => action === 'delete' && of === 'PersistentVolumeClaim'))
    return 'A member’s volume is destroyed';
  if (SIZES.some(touches) && downstream.some(({ note }) => note))
    return 'The preview is not complete, and a smaller size destroys volumes';
  if (PAUSES.some(touches) && downstream.some(({ incomplete }) => incomplete))
    return 'The preview is not complete, and an edit that was made during the pause may destroy volumes';
  if (POLICIES.some((path) => touches(path) && (!draft || valueAt(draft, path) === 'Delete')))
    return 'Under the policy Delete its data goes with it, at once if it is being deleted';
  return undefined;
}

/**
 * The data that applying may destroy. `draft` is the one document that was applied, and `stored` is what it replaces.
 * Without them, the worst is assumed.
 */
export function lossesOf(items: AppliedItem[], draft: Draft | undefined, stored?: Draft): Losses | undefined {
  const losers = items.flatMap((item) => {
    const loss = lossOf(item, draft) ?? scheduleLossOf(item, draft, stored);
    return loss ? [{ name: item.name, warning: `${item.namespace}/${item.name}: ${loss}.` }] : [];
  });
  const [first, ...others] = losers;
  if (!first) return undefined;
  return {
    warnings: losers.map(({ warning }) => warning),
    phrase: others.length === 0 ? first.name : `change ${losers.length}`,
  };
}
