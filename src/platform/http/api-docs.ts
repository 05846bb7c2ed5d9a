import { applyDecorators } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiOperation, ApiQuery, ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { auditEntrySchema, identitySchema, replicaSchema, tokenRequestSchema, tokenSchema } from '../../api/access.js';
import { applyResultSchema } from '../../api/apply-result.js';
import { scheduleSchema } from '../../api/backup-schedule.js';
import { backupSchema, drillPlaceSchema, storedBackupSchema } from '../../api/backup.js';
import { clusterSetSchema } from '../../api/cluster-set.js';
import { eventSchema } from '../../api/cluster-status.js';
import { clusterSchema } from '../../api/cluster.js';
import { contextRemovalSchema, contextRequestSchema, contextSchema } from '../../api/context.js';
import { discoverySchema } from '../../api/discovery.js';
import { fleetEventSchema } from '../../api/fleet-event.js';
import { historyPointSchema } from '../../api/history.js';
import { findingSchema, fleetFindingSchema } from '../../api/inspection.js';
import { keyPageSchema } from '../../api/keys.js';
import { MANIFEST_SCHEMAS } from '../../api/manifest.js';
import { operationRequestSchema, operationSchema } from '../../api/operation.js';
import { clusterSummarySchema, downstreamObjectSchema, hubSchema, readingSchema } from '../../api/overview.js';
import { problemSchema } from '../../api/problem.js';
import { providerSchema } from '../../api/provider.js';
import { restoreSchema } from '../../api/restore.js';
import { secretSchema } from '../../api/secret.js';
import { unconfirmedListSchema } from '../../api/unconfirmed.js';
import type { JsonObject } from '../../lib/json.js';
import { PROBLEM_TYPE } from './problem.js';

const EXAMPLE = {
  apiVersion: 'etcdhub.dev/v1',
  kind: 'EtcdCluster',
  metadata: { name: 'orders' },
  spec: { provider: 'native', context: 'east', version: '3.6.17' },
};

const INPUTS = {
  EtcdClusterManifest: MANIFEST_SCHEMAS.EtcdCluster.meta({ example: EXAMPLE }),
  EtcdClusterSetManifest: MANIFEST_SCHEMAS.EtcdClusterSet,
  EtcdBackupManifest: MANIFEST_SCHEMAS.EtcdBackup,
  EtcdBackupScheduleManifest: MANIFEST_SCHEMAS.EtcdBackupSchedule,
  EtcdRestoreManifest: MANIFEST_SCHEMAS.EtcdRestore,
  SecretManifest: MANIFEST_SCHEMAS.Secret,
  OperationRequest: operationRequestSchema.meta({ example: { type: 'Defragment' } }),
  DrillRequest: drillPlaceSchema,
  ContextRequest: contextRequestSchema,
  TokenRequest: tokenRequestSchema.meta({ example: { name: 'shop-ci', role: 'operator', namespaces: ['shop'] } }),
  MergePatch: z.record(z.string(), z.unknown()).describe('RFC 7386. Null removes a field.'),
  Manifests: z.array(z.union(Object.values(MANIFEST_SCHEMAS))).meta({
    description:
      'A JSON array, a List, one manifest, or a stream of YAML documents. It may also hold EtcdCluster resources of kstone.tkestack.io, and the backups, schedules and restores of etcd.improbable.io.',
    example: [EXAMPLE],
  }),
};

const OUTPUTS = {
  EtcdCluster: clusterSchema,
  EtcdClusterSet: clusterSetSchema,
  EtcdBackup: backupSchema,
  EtcdBackupSchedule: scheduleSchema,
  EtcdRestore: restoreSchema,
  StoredBackup: storedBackupSchema,
  Operation: operationSchema,
  Secret: secretSchema,
  Discovery: discoverySchema,
  Context: contextSchema,
  ContextRemoval: contextRemovalSchema,
  Event: eventSchema,
  FleetEvent: fleetEventSchema,
  Finding: findingSchema,
  FleetFinding: fleetFindingSchema,
  HistoryPoint: historyPointSchema,
  KeyPage: keyPageSchema,
  Provider: providerSchema,
  ApplyResult: applyResultSchema,
  Token: tokenSchema,
  Identity: identitySchema,
  AuditEntry: auditEntrySchema,
  Replica: replicaSchema,
  UnconfirmedList: unconfirmedListSchema,
  ClusterSummary: clusterSummarySchema,
  Reading: readingSchema,
  DownstreamObject: downstreamObjectSchema,
  Hub: hubSchema,
  Problem: problemSchema,
};

function toOpenApi(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  return z.toJSONSchema(schema, { target: 'openapi-3.0', io });
}

export function componentSchemas(): Record<string, JsonObject> {
  return Object.fromEntries([
    ...Object.entries(INPUTS).map(([name, schema]) => [name, toOpenApi(schema, 'input')] as const),
    ...Object.entries(OUTPUTS).map(([name, schema]) => [name, toOpenApi(schema, 'output')] as const),
  ]);
}

function reference(name: string): { $ref: string } {
  return { $ref: `#/components/schemas/${name}` };
}

function pageOf(name: string): JsonObject {
  const properties = { items: { type: 'array', items: reference(name) }, continue: { type: 'string', nullable: true } };
  return { type: 'object', required: ['items', 'continue'], properties };
}

interface RouteDocs {
  query?: z.ZodObject;
  body?: keyof typeof INPUTS;
  /** The statuses of success. By default, 200. */
  statuses?: number[];
  returns?: keyof typeof OUTPUTS;
  lists?: keyof typeof OUTPUTS;
}

/** Describes a route in the OpenAPI document, from the schemas that check it. */
export function Documented(
  summary: string,
  { query, body, statuses = [200], returns, lists }: RouteDocs,
): MethodDecorator {
  const parameters = Object.entries((query ? toOpenApi(query, 'input').properties : {}) as Record<string, JsonObject>);
  const schema = lists ? pageOf(lists) : returns && reference(returns);
  const bodyTypes = ['application/json', body === 'MergePatch' ? 'application/merge-patch+json' : 'application/yaml'];
  return applyDecorators(
    ApiOperation({ summary }),
    ...parameters.map(([name, parameter]) =>
      ApiQuery({ name, required: !query?.shape[name]?.safeParse(undefined).success, schema: parameter }),
    ),
    ...(body ? [ApiConsumes(...bodyTypes), ApiBody({ schema: reference(body) })] : []),
    ...statuses.map((status) => ApiResponse({ status, description: summary, ...(schema && { schema }) })),
    ApiResponse({
      status: 'default',
      description: 'A problem',
      content: { [PROBLEM_TYPE]: { schema: reference('Problem') } },
    }),
  );
}
