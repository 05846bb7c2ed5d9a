import type { Operation } from '../api/operation.js';
import type { NamedTable } from './listing.js';
import { formatAge, toTheSecond } from './output.js';
import { formatTable } from './table-layout.js';
import { joined } from './tables.js';
import { joinText, tinted, type Text } from './text.js';

export function subjectOf({ type, namespace, cluster }: Operation): string {
  return `${type} of ${namespace}/${cluster}`;
}

export function warningLines({ warnings }: Pick<Operation, 'warnings'>): Text[] {
  return warnings.map((warning) => [tinted('warning'), `: ${warning}`]);
}

function keyLines({ keys }: Operation): string[] {
  if (!keys) return [];
  const more = Object.values(keys.counts).reduce((sum, amount) => sum + amount) - keys.items.length;
  const lines = keys.items.map(({ action, key }) => `     ${action.padEnd(6)}  ${key}`);
  return more > 0 ? [...lines, `     and ${more} more`] : lines;
}

export function describePlan(plan: Operation): Text {
  const steps = plan.steps.map(({ description }, index) => `  ${index + 1}. ${description}`);
  return joinText([`${subjectOf(plan)} would:`, ...steps, ...keyLines(plan), ...warningLines(plan)], '\n');
}

export function describeOperation(operation: Operation): Text {
  const { phase, message, steps } = operation;
  const rows = steps.map((step, index) => [index + 1, tinted(step.phase), step.description, step.message]);
  const table = formatTable([['STEP', 'PHASE', 'DESCRIPTION', 'MESSAGE'], ...rows]);
  const verdict = [`${subjectOf(operation)} is `, tinted(phase), `: ${message}`];
  return joinText([verdict, ...warningLines(operation), '', table], '\n');
}

function fieldsOf({ request: { type: _type, ...fields } }: Operation): string | undefined {
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return joined(Object.entries(fields).map(([field, value]) => `${field}=${textOf(value)}`));
}

export const operationTable: NamedTable<Operation> = {
  nameOf: ({ id = '' }) => id,
  columns: {
    ID: ({ id }) => id,
    CLUSTER: ({ namespace, cluster }) => `${namespace}/${cluster}`,
    TYPE: ({ type }) => type,
    'STARTED BY': ({ automatic }) => (automatic ? 'the hub' : 'request'),
    PHASE: ({ phase }) => tinted(phase),
    STEPS: ({ steps }) => `${steps.filter(({ phase }) => phase === 'Completed').length}/${steps.length}`,
    AGE: ({ creationTime }) => formatAge(creationTime),
    ENDED: { wide: ({ completionTime }) => toTheSecond(completionTime) },
    REASON: { wide: ({ reason }) => reason },
    REQUEST: { wide: fieldsOf },
    MESSAGE: ({ message }) => message,
  },
};
