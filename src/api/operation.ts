import { z } from 'zod';
import { isObject } from '../lib/json.js';
import { progressSchema } from './backup.js';
import { failoverShape } from './failover.js';
import { confirmSchema, PAST_FIELDS, plannedKeysSchema, restoreKeysShape, rewindShape } from './going-back.js';
import { logQuerySchema, type NamespaceScope } from './listing.js';
import { dnsLabel } from './metadata.js';
import { moveShape } from './move.js';
import { oneOf } from './recovery-window.js';
import { durationText, parseWith, withoutNulls } from './validation.js';
import { versionSchema } from './version.js';

const member = z.string().min(1).max(253);

function requestOf<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape, z.core.$strict> {
  return z.strictObject({ type: z.literal(type), ...shape });
}

export const operationRequestSchema = z.discriminatedUnion('type', [
  requestOf('Defragment', { member: member.optional().describe('Its name or ID. Default: every voter.') }),
  requestOf('Compact', { revision: z.int().min(1).optional().describe('Default: the current one.') }),
  requestOf('MoveLeader', { member: member.optional().describe('The new leader. Default: a healthy follower.') }),
  requestOf('ReclaimSpace', {}),
  requestOf('Restart', {
    member: member.optional().describe('Its name or ID. Default: every member.'),
    onlyWatched: z.boolean().optional().describe('Leave out the members on which no watch is open.'),
  }),
  requestOf('Upgrade', { version: versionSchema.optional().describe('Sets spec.version. Default: the one it has.') }),
  requestOf('ReplaceMember', {
    member: member.describe('Its name or ID.'),
    removeFirst: z.boolean().optional().describe('Remove it before its successor is added, even if it is healthy.'),
    keepVolume: z.boolean().optional().describe('Set its volume claim aside instead of deleting it.'),
  }),
  requestOf('RecoverQuorum', {
    confirm: confirmSchema,
    member: member.optional().describe('Whose data to go on from. Default: the survivor that is furthest ahead.'),
    backup: dnsLabel.optional().describe('An EtcdBackup in the same namespace, instead of a survivor.'),
  }).refine((request) => !(request.member && request.backup), { path: ['backup'], error: 'Give member or backup' }),
  requestOf('RestoreKeys', restoreKeysShape)
    .superRefine(oneOf(['prefix', 'prefixBase64'], { isRequired: true }))
    .superRefine(oneOf(PAST_FIELDS, { isRequired: true })),
  requestOf('Rewind', rewindShape).superRefine(oneOf(PAST_FIELDS, { isRequired: true })),
  requestOf('RotateCertificates', {
    overlap: durationText('0s', '3650d').optional().describe('How long the old CA stays trusted. Default: 7d.'),
    cutOff: z
      .boolean()
      .optional()
      .describe('After the overlap, applications that know only an earlier CA cannot verify the members.'),
  }),
  requestOf('Move', moveShape),
  requestOf('Failover', failoverShape).superRefine(oneOf(PAST_FIELDS)),
  requestOf('Release', {
    context: dnsLabel.optional().describe('Of the old side to release, if there are several.'),
    keepData: z
      .boolean()
      .optional()
      .describe('Only forget the source of a move or the old side of a failover, and leave it as it is.'),
  }),
]);

export type OperationRequest = z.output<typeof operationRequestSchema>;
export type OperationType = OperationRequest['type'];
export type RequestOf<Type extends OperationType> = Extract<OperationRequest, { type: Type }>;

const typeSchema = z.enum(operationRequestSchema.options.map(({ shape }) => shape.type.value));

export function parseOperationRequest(document: unknown): OperationRequest {
  const value = withoutNulls(document);
  // The type is checked alone first, so that a misspelt type gets a suggestion.
  parseWith(z.object({ type: typeSchema }), isObject(value) ? value : {});
  return parseWith(operationRequestSchema, value);
}

const phaseSchema = z.enum(['Pending', 'Running', 'Completed', 'Failed', 'Cancelled']);

const stepSchema = z.object({
  action: z.string(),
  description: z.string(),
  member: z.string().optional(),
  phase: phaseSchema,
  message: z.string().optional().describe('What it waits for, or what came of it.'),
  startTime: z.string().optional(),
  completionTime: z.string().optional(),
});

export const operationSchema = z.object({
  id: z.string().optional().describe('A dry run has none.'),
  type: typeSchema,
  namespace: z.string(),
  cluster: z.string(),
  request: z.record(z.string(), z.unknown()),
  automatic: z.boolean().describe('The hub started it by itself.'),
  phase: phaseSchema,
  reason: z.string().describe('AwaitingResume while it waits at a pause.'),
  message: z.string(),
  warnings: z.array(z.string()).describe('What it will cost, or may lose.'),
  steps: z.array(stepSchema),
  keys: plannedKeysSchema.optional().describe('What would change. Only a dry run of RestoreKeys has it.'),
  progress: progressSchema.optional(),
  writesStoppedMs: z.int().optional().describe('Of a move by snapshot, once writes go on again.'),
  creationTime: z.string(),
  completionTime: z.string().optional(),
});

export const operationQuerySchema = logQuerySchema.extend({
  phase: phaseSchema.optional(),
  type: typeSchema.optional(),
});

export const fleetOperationQuerySchema = operationQuerySchema.extend({ namespace: dnsLabel.optional() });

export type Operation = z.output<typeof operationSchema>;
export type OperationStep = z.output<typeof stepSchema>;
export type OperationPhase = Operation['phase'];
export type OperationQuery = z.output<typeof fleetOperationQuerySchema> & NamespaceScope;
