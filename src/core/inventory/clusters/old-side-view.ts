import type { OldSideStatus } from '../../../api/cluster-status.js';
import { count, sentence } from '../../../lib/words.js';
import { describePlace, type OldSidePlacement } from './placement.js';

function describeLoss({ fork, later, backup }: OldSidePlacement): string | undefined {
  if (!fork) return undefined;
  if (!later) return 'Its data could not be compared.';
  if (later.revisions === 0) return 'It has no write that the cluster lacks.';
  const writes = `It has ${count(later.revisions, 'revision')} that the cluster lacks, which wrote ${count(later.keys, 'key')}`;
  return `${writes}. The backup ${backup?.name} holds its data.`;
}

export function describeOldSide(side: OldSidePlacement): string {
  const { spec, phase, trouble } = side;
  const runsOn = spec.connection !== undefined || (side.isReadLive && phase === 'Comparing');
  const stopped = runsOn ? 'refuses writes, and may go on serving reads' : 'is stopped';
  const state = {
    Waiting: 'cannot be reached, and may still be serving. The hub stops it once it answers',
    Stopping: 'is being stopped, and may still be serving',
    Comparing: side.fork ? `${stopped}. Its data is being compared` : stopped,
    Stopped: stopped,
  }[phase];
  const loss = phase === 'Stopped' && describeLoss(side);
  const subject = `The old side, ${spec.targetNamespace ? 'in ' : ''}${describePlace(spec)},`;
  return [`${subject} ${state}.`, loss, trouble && sentence(trouble)].filter(Boolean).join(' ');
}

export function presentOldSide(side: OldSidePlacement): OldSideStatus {
  const { spec, since, fork, phase, later, backup } = side;
  return {
    context: spec.context,
    provider: spec.provider,
    targetNamespace: spec.targetNamespace,
    failoverTime: since,
    revision: fork?.revision,
    phase,
    message: describeOldSide(side),
    laterKeys: later?.keys,
    laterRevisions: later?.revisions,
    backup: later && backup?.name,
  };
}
