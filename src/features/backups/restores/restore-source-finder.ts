import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { storeAccessSchema } from '../../../api/destination.js';
import { invalid, problemIf, Refusal, withPaths, type FieldProblem } from '../../../lib/errors.js';
import { sentence } from '../../../lib/words.js';
import { BackupChecker } from '../backup-checker.js';
import { requireCompleted } from '../backup-outcome-recorder.js';
import type { BackupRecord } from '../backup.entity.js';
import { BackupStore } from '../backup.store.js';
import { BORROWED_ACCESS } from '../backups.service.js';
import { baseFor, PointFinder, wantedPointOf } from '../log/point-finder.js';
import { ScanProgress } from '../log/scan-progress.js';
import type { DeclaredRestore, KnownSource } from './restore-admission.js';

interface FoundSource {
  backupUid: string | null;
  known: KnownSource | null;
  warnings: FieldProblem[];
}

export const AWAITING_SCAN =
  "The hub has yet to look for a log in its schedule's store, so the restore waits for that. If this lasts, the schedule's status says why.";

/** Finds out what the hub knows of a restore's source. It reads no store, and runs inside `Inventory.change`. */
@Injectable()
export class RestoreSourceFinder {
  constructor(
    private readonly backups: BackupStore,
    private readonly scans: ScanProgress,
    private readonly points: PointFinder,
    private readonly checks: BackupChecker,
  ) {}

  async awaitsScan({ namespace, spec }: DeclaredRestore, manager?: EntityManager): Promise<boolean> {
    const name = spec.source.cluster;
    return name !== undefined && this.scans.isUnscanned({ namespace, name }, manager);
  }

  /** Resolves to `undefined` while that cannot be known yet. Throws a refusal. */
  async find(manager: EntityManager, restore: DeclaredRestore): Promise<FoundSource | undefined> {
    const { namespace, spec } = restore;
    if (await this.awaitsScan(restore, manager)) return undefined;
    if (spec.source.cluster) return this.findLog(manager, restore, spec.source.cluster);
    const warnings = await this.checks.missingSecrets(manager, namespace, spec.source, 'spec.source');
    if (!spec.source.backup) return { backupUid: null, known: null, warnings };
    const backup = await this.findBackup(manager, namespace, spec.source.backup);
    const { uid, name, source, clusterUid, phase, facts, flag, secretNamespace } = backup;
    const override = secretNamespace && Object.keys(storeAccessSchema.shape).find((field) => field in spec.source);
    if (override) throw invalid(`spec.source.${override}`, BORROWED_ACCESS);
    const known = { namespace, source, clusterUid, facts: phase === 'Completed' ? facts : null };
    const flagged = problemIf(
      flag,
      'spec.source.backup',
      sentence(`${name} is flagged ${flag?.reason}. ${flag?.message}`),
    );
    return { backupUid: uid, known, warnings: [...flagged, ...warnings] };
  }

  private async findLog(
    manager: EntityManager,
    { namespace, spec, createdAt }: DeclaredRestore,
    name: string,
  ): Promise<FoundSource> {
    const wanted = wantedPointOf(spec.source, createdAt);
    const window = await this.points.windowFor({ namespace, name }, wanted, manager).catch((error: unknown) => {
      throw withPaths(error, (path) => `spec.source.${path}`);
    });
    const facts = baseFor(window, wanted)?.record.facts ?? null;
    const known = { namespace, source: name, clusterUid: window.clusterUid, facts };
    const time = wanted.time?.toISOString();
    const echo = problemIf(
      time && +new Date(spec.source.time ?? '') !== Date.parse(time),
      'spec.source.time',
      `Is read as ${time}.`,
    );
    return { backupUid: null, known, warnings: echo };
  }

  /** A backup that is still running is accepted: the restore waits for it. */
  private async findBackup(manager: EntityManager, namespace: string, name: string): Promise<BackupRecord> {
    try {
      const backup = await this.backups.require({ namespace, name }, manager);
      if (backup.phase !== 'BackingUp' || backup.deletionRequestedAt) requireCompleted(backup);
      return backup;
    } catch (error) {
      throw error instanceof Refusal ? invalid('spec.source.backup', error.message) : error;
    }
  }
}
