import { z } from 'zod';
import { clusterSpecSchema } from './cluster.js';
import { destinationSchema } from './destination.js';
import { annotationsSchema, dnsLabel, dnsSubdomain } from './metadata.js';
import { networkTypeSchema } from './spread.js';
import { durationText } from './validation.js';

const { storage } = clusterSpecSchema.shape;

const targetSpecSchema = clusterSpecSchema
  .pick({
    targetNamespace: true,
    size: true,
    version: true,
    tls: true,
    auth: true,
    image: true,
    pod: true,
    args: true,
    expose: true,
    networkPolicy: true,
  })
  .extend({
    storage: storage
      .unwrap()
      .extend({ storageClassName: dnsSubdomain.or(z.literal('')).optional().describe("With '', the default class.") })
      .optional(),
  });

/** The fields of the operation Move. */
export const moveShape = {
  context: dnsLabel.optional().describe('Where to. Default: the context that it is in.'),
  provider: z.string().max(63).optional().describe('Who runs it there. Default: native.'),
  mode: z
    .enum(['Live', 'Snapshot'])
    .optional()
    .describe('Default: Live from one context to another under the same provider, and otherwise Snapshot.'),
  spec: targetSpecSchema.optional().describe("What is to differ there. Each field replaces the cluster's own."),
  destination: destinationSchema.optional().describe('Of the backup. Default: as for an upgrade.'),
  network: networkTypeSchema
    .optional()
    .describe('Live: the type of Service through which the members reach each other. Default: NodePort.'),
  serviceAnnotations: annotationsSchema.optional().describe('Live: for those Services.'),
  pause: z.boolean().optional().describe('Live: wait to be resumed before the last old member leaves.'),
  attempts: z
    .int()
    .min(1)
    .max(10)
    .optional()
    .describe('Snapshot: how often to copy a source that changes. Default: 3.'),
  writeStopLimit: durationText('10s', '24h')
    .optional()
    .describe(
      'Snapshot: how long writes may be stopped before the move is undone. Default: 15m, or less to spare a liveness probe.',
    ),
  allowRestarts: z
    .boolean()
    .optional()
    .describe("Snapshot: go ahead although a liveness probe may restart the source's members."),
};

export type TargetSpec = z.output<typeof targetSpecSchema>;
