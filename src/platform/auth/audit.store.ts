import { Injectable } from '@nestjs/common';
import { DataSource, MoreThanOrEqual, type EntityManager } from 'typeorm';
import type { AuditEntry, AuditQuery } from '../../api/access.js';
import type { WriteOutcome } from '../../api/apply-result.js';
import type { Page } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import { durationMs } from '../../lib/time.js';
import { storableText } from '../../lib/words.js';
import { filterByNamespaces, mapPage, readPage } from '../database/paging.js';
import { deleteInBatches } from '../database/pruning.js';
import { AuditRecord } from './audit.entity.js';
import type { Caller } from './caller.js';

export type AuditedAction = Pick<AuditEntry, 'action' | 'kind' | 'namespace' | 'name' | 'detail'>;
type Written = ObjectName & Pick<WriteOutcome, 'action' | 'changes'> & { kind: string };

export const SUCCEEDED = 'Succeeded';
const LONGEST_DETAIL = 2000;
const LONGEST_NAME = 253;
const INSERTED_AT_ONCE = 1000;
const PRUNE = 'DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE time < $1 LIMIT $2)';

/** Truncates and cleans each field, since a refused request may hold any text. */
function columnsOf(audited: Partial<AuditedAction>): Partial<AuditedAction> {
  const given = Object.entries(audited).filter(([, text]) => text);
  const longest = (field: string): number => (field === 'detail' ? LONGEST_DETAIL : LONGEST_NAME);
  return Object.fromEntries(given.map(([field, text]) => [field, storableText(text.slice(0, longest(field)))]));
}

function rowOf({ name: actor, details }: Caller, audited: AuditedAction, outcome: string): Partial<AuditRecord> {
  return { ...columnsOf(audited), time: new Date(), actor, address: details.address?.slice(0, 100), outcome };
}

function present({ id: _id, time, ...rest }: AuditRecord): AuditEntry {
  const given = Object.entries(rest).filter(([, value]) => value !== null);
  return { time: time.toISOString(), ...Object.fromEntries(given) } as AuditEntry;
}

/** Who changed what, and who read keys. */
@Injectable()
export class AuditStore {
  constructor(private readonly dataSource: DataSource) {}

  /** Resolves to the entry's ID. */
  async record(
    caller: Caller,
    audited: AuditedAction,
    outcome: string,
    manager = this.dataSource.manager,
  ): Promise<string> {
    return String((await manager.insert(AuditRecord, rowOf(caller, audited, outcome))).identifiers[0]?.id);
  }

  async conclude(id: string, outcome: string, learnt: Partial<AuditedAction> = {}): Promise<void> {
    await this.dataSource.manager.update(AuditRecord, id, { ...columnsOf(learnt), outcome });
  }

  /** Call this in the transaction that stores the objects, so that objects and entries commit together. */
  async recordWrites(manager: EntityManager, caller: Caller, written: Written[]): Promise<void> {
    const rows = written
      .filter(({ action }) => action !== 'unchanged')
      .map(({ action, kind, namespace, name, changes }) => {
        const audited = { action: action === 'created' ? 'create' : 'update', kind, namespace, name };
        return rowOf(caller, { ...audited, detail: changes.join(', ') }, SUCCEEDED);
      });
    while (rows.length > 0) await manager.insert(AuditRecord, rows.splice(0, INSERTED_AT_ONCE));
  }

  /** Oldest first. */
  async list({ namespace, name, actor, action, since, ...query }: AuditQuery): Promise<Page<AuditEntry>> {
    const rows = this.dataSource.manager.createQueryBuilder(AuditRecord, 'entry');
    const time = since && MoreThanOrEqual(new Date(Date.now() - durationMs(since)));
    for (const [field, value] of Object.entries({ namespace, name, actor, action, time }))
      if (value) rows.andWhere({ [field]: value });
    return mapPage(await readPage(filterByNamespaces(rows, query), ['id'], query), present);
  }

  prune(before: Date): Promise<void> {
    return deleteInBatches(this.dataSource, PRUNE, [before]);
  }
}
