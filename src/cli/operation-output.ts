import type { Operation } from '../resources/operation.js';
import { formatAge, formatTable } from './output.js';

export function subjectOf({ type, namespace, cluster }: Operation): string {
  return `${type} of ${namespace}/${cluster}`;
}

export function warningLines({ warnings }: Operation): string[] {
  return warnings.map((warning) => `warning: ${warning}`);
}

export function describePlan(plan: Operation): string {
  const steps = plan.steps.map(({ description }, index) => `  ${index + 1}. ${description}`);
  return [`${subjectOf(plan)} would:`, ...steps, ...warningLines(plan)].join('\n');
}

export function describeOperation(operation: Operation): string {
  const { phase, message, steps } = operation;
  const rows = steps.map((step, index) => [index + 1, step.phase, step.description, step.message]);
  const table = formatTable([['STEP', 'PHASE', 'DESCRIPTION', 'MESSAGE'], ...rows]);
  return [`${subjectOf(operation)} is ${phase}: ${message}`, ...warningLines(operation), '', table].join('\n');
}

export function operationTable(operations: Operation[]): string {
  const rows = operations.map(({ id, namespace, cluster, type, automatic, phase, steps, creationTime, message }) => [
    id,
    `${namespace}/${cluster}`,
    type,
    automatic ? 'the hub' : 'request',
    phase,
    `${steps.filter((step) => step.phase === 'Completed').length}/${steps.length}`,
    formatAge(creationTime),
    message,
  ]);
  return formatTable([['ID', 'CLUSTER', 'TYPE', 'STARTED BY', 'PHASE', 'STEPS', 'AGE', 'MESSAGE'], ...rows]);
}
