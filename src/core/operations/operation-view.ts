import type { Operation, OperationStep } from '../../api/operation.js';
import { currentStepOf, PAUSE, type OperationRecord, type StoredStep } from './operation.entity.js';

function presentStep({
  action,
  description,
  member,
  phase,
  message,
  startTime,
  completionTime,
}: StoredStep): OperationStep {
  return { action, description, member, phase, message, startTime, completionTime };
}

function reasonWhileRunning(record: OperationRecord): string {
  const { outcome, cancelRequested, resumed, phase } = record;
  if (outcome) return 'Undoing';
  if (cancelRequested) return 'Cancelling';
  const step = currentStepOf(record);
  return step?.action === PAUSE && step.message && !resumed ? 'AwaitingResume' : phase;
}

export function presentOperation(record: OperationRecord): Operation {
  const { uid, type, namespace, request, automatic, phase, message, warnings, outcome, completedAt } = record;
  const stop = record.steps.find(({ memo }) => memo.writesStoppedMs !== undefined);
  return {
    id: uid,
    type,
    namespace,
    cluster: record.clusterName,
    request,
    automatic,
    phase,
    reason: completedAt && outcome ? outcome.reason : reasonWhileRunning(record),
    message,
    warnings,
    steps: record.steps.map(presentStep),
    progress: record.progress ?? undefined,
    writesStoppedMs: stop && Number(stop.memo.writesStoppedMs),
    creationTime: record.createdAt.toISOString(),
    completionTime: completedAt?.toISOString(),
  };
}
