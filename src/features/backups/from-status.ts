import { z } from 'zod';
import { snapshotFactsSchema, type BackupManifest } from '../../api/backup.js';
import { dnsLabel } from '../../api/metadata.js';
import { faultInObjectUrl } from '../../api/object-url.js';
import { checkedText } from '../../api/validation.js';
import type { FieldProblem } from '../../lib/errors.js';
import { storableText } from '../../lib/words.js';
import type { BackupRecord, BackupWork } from './backup.entity.js';

const time = z.iso.datetime().optional().catch(undefined);

const finishedSchema = z.object({
  phase: z.enum(['Completed', 'Failed']),
  message: z.string().transform(storableText).catch('It ended before this hub knew of it'),
  startTime: time,
  completionTime: time,
});

const objectSchema = z.object({ objectURL: checkedText(2000, faultInObjectUrl), cluster: dnsLabel.optional() });

export const ALREADY_FINISHED: FieldProblem = {
  path: 'status.phase',
  message: 'Says that this has already run, so it is only recorded. To run it, remove the status.',
};

/**
 * Reads the result of a finished backup or restore from its manifest's status. A hub that has lost its database
 * finds finished resources, and must not run them again.
 */
export function resultFromStatus(
  status: unknown,
): { phase: 'Completed' | 'Failed'; work: Omit<BackupWork, 'attempts' | 'failures'> } | undefined {
  const finished = finishedSchema.safeParse(status).data;
  if (!finished) return undefined;
  const { phase, ...work } = finished;
  return { phase, work: { ...work, reason: 'AlreadyFinished' } };
}

export function backupFromStatus({ spec, status }: BackupManifest): Partial<BackupRecord> | undefined {
  const end = resultFromStatus(status);
  if (!end) return undefined;
  const object = objectSchema.safeParse(status).data;
  const facts = object && snapshotFactsSchema.safeParse(status).data;
  const message = facts
    ? 'This hub did not take it. It counts as good once it passes: etcdhub backup verify'
    : 'This hub did not take it, and does not know where it is. Restore it by its objectURL';
  return {
    phase: end.phase,
    unfinished: false,
    work: { ...end.work, attempts: 0, failures: 0 },
    source: spec.source.cluster ?? object?.cluster ?? spec.source.clusterURL,
    objectUrl: object?.objectURL ?? '',
    facts,
    takenAt: facts && new Date(facts.snapshotTime),
    flag: end.phase === 'Completed' ? { reason: 'Unverified', message } : null,
  };
}
