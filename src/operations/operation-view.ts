import type { Operation } from '../resources/operation.js';
import type { OperationRecord } from './operation.entity.js';

export function presentOperation(record: OperationRecord): Operation {
  const { uid, type, namespace, request, automatic, phase, message, warnings, outcome, completedAt } = record;
  const ongoing = outcome ? 'Undoing' : record.cancelRequested ? 'Cancelling' : phase;
  return {
    id: uid,
    type,
    namespace,
    cluster: record.clusterName,
    request,
    automatic,
    phase,
    reason: completedAt && outcome ? outcome.reason : ongoing,
    message,
    warnings,
    steps: record.steps.map(({ memo: _memo, exclusive: _exclusive, ...step }) => step),
    progress: record.progress ?? undefined,
    creationTime: record.createdAt.toISOString(),
    completionTime: completedAt?.toISOString(),
  };
}
