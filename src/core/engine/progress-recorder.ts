import type { ClusterPhase, NewEvent } from '../../api/cluster-status.js';
import { dateCondition, type UndatedCondition } from '../../api/conditions.js';
import { canonicalJson } from '../../lib/json.js';
import { storableText } from '../../lib/words.js';
import { declarationOf, type Chain, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { ClusterStore } from '../inventory/clusters/cluster.store.js';
import type { EngineHold } from '../inventory/clusters/holds.js';

export type SyncedVerdict = Pick<UndatedCondition, 'status' | 'reason' | 'message'> & { blocked?: true };

const PHASES: Record<Chain, ClusterPhase> = { create: 'Creating', update: 'Updating', delete: 'Deleting' };

/** Makes the status writes of one pass. A pass that changes nothing writes nothing. */
export class ProgressRecorder {
  private saved: string;

  constructor(
    private readonly record: ClusterRecord,
    private readonly store: ClusterStore,
  ) {
    this.saved = canonicalJson(record.progress);
  }

  /** Stores the intent to run a chain, before any of its hooks acts. */
  async begin(chain: Chain, event: NewEvent): Promise<void> {
    Object.assign(this.record.progress, { chain, phase: PHASES[chain] });
    await this.conclude({ status: 'False', reason: PHASES[chain], message: event.message }, [event]);
  }

  /** Stored before anything is taken over: from here on, an edit counts as a change to a running cluster. */
  async beginAdoption(subject: string): Promise<void> {
    if (this.record.progress.adopted) return;
    this.record.progress.adopted = true;
    await this.conclude({ status: 'False', reason: 'Adopting', message: `Adopting ${subject}` });
  }

  async recordHold({ status, reason, message, blocked, quiet }: EngineHold, events: NewEvent[] = []): Promise<void> {
    const { progress, generation } = this.record;
    if (quiet && progress.observedGeneration === generation && !progress.chain) return;
    await this.conclude({ status: status ?? 'False', reason, message, blocked }, events);
  }

  /** Records that downstream matches the declaration, apart from a deletion that is held. */
  async settle(deletionHold?: EngineHold): Promise<void> {
    const { progress } = this.record;
    const events: NewEvent[] = [];
    if (progress.chain) {
      const reason = progress.chain === 'create' ? 'Created' : 'Updated';
      events.push({ type: 'Normal', reason, message: `Generation ${this.record.generation} is in effect` });
    }
    const applied = declarationOf(this.record);
    Object.assign(progress, { chain: undefined, awaitsAnswer: undefined, phase: 'Running', applied });
    if (deletionHold) return this.recordHold(deletionHold, events);
    await this.conclude({ status: 'True', reason: 'Synced', message: 'Downstream matches the spec' }, events);
  }

  /** Records the pass as blocked, with a Warning event unless the last pass ended the same way. */
  async warn(reason: string, message: string): Promise<void> {
    const last = this.record.progress.synced;
    const repeated = last?.reason === reason && last.message === storableText(message);
    await this.conclude(
      { status: 'False', reason, message, blocked: true },
      repeated ? [] : [{ type: 'Warning', reason, message }],
    );
  }

  async conclude({ status, reason, message, blocked }: SyncedVerdict, events: NewEvent[] = []): Promise<void> {
    const { progress, generation } = this.record;
    const judgement = {
      type: 'Synced',
      status,
      reason,
      message: storableText(message),
      observedGeneration: generation,
    };
    progress.synced = dateCondition(judgement, progress.synced && [progress.synced], new Date());
    Object.assign(progress, { observedGeneration: generation, blocked });
    const next = canonicalJson(progress);
    if (next === this.saved && events.length === 0) return;
    await this.store.saveProgress(this.record, progress, events);
    this.saved = next;
  }
}
