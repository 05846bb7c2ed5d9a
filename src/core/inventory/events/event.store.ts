import { Inject, Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { ClusterEvent, NewEvent } from '../../../api/cluster-status.js';
import type { FleetEvent, FleetEventQuery } from '../../../api/fleet-event.js';
import { DECLARED_KINDS, KINDS, type DeclaredKindName, type DeclaredTopic } from '../../../api/kinds.js';
import type { LogQuery, Page } from '../../../api/listing.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { storableText } from '../../../lib/words.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { NOTIFY, payloadsOf, type ChangeNotice } from '../../../platform/database/change-feed.js';
import { filterByLabels, filterByNamespaces, mapPage, readPage } from '../../../platform/database/paging.js';
import { deleteInBatches } from '../../../platform/database/pruning.js';
import { notFound } from '../editing.js';
import { EventRecord } from './event.entity.js';

const UNPUBLISHED_PER_PASS = 50;
const KEPT_PER_SUBJECT = 1000;

const PRUNE = `DELETE FROM events WHERE id IN (
  SELECT id FROM (SELECT id, time, row_number() OVER (PARTITION BY subject_uid ORDER BY id DESC) AS age FROM events) AS aged
  WHERE time < $1 OR age > $2 LIMIT $3)`;

const INSERT = `INSERT INTO events (subject_uid, type, reason, message, time, published)
  SELECT uid, type, reason, message, $3, origin <> 'resource'
  FROM jsonb_to_recordset($2) AS event (place int, uid uuid, type text, reason text, message text)
  JOIN subject USING (uid) ORDER BY place`;

const SUBJECTS = Object.fromEntries(
  DECLARED_KINDS.filter((kind) => hasEvents(KINDS[kind].topic)).map((kind) => [
    KINDS[kind].topic,
    { kind, table: KINDS[kind].table },
  ]),
) as Record<EventTopic, { kind: DeclaredKindName; table: string }>;
const EVERY_SUBJECT = `(${Object.values(SUBJECTS)
  .map(({ kind, table }) => `SELECT uid, '${kind}' AS kind, namespace, name, labels FROM ${table}`)
  .join(' UNION ALL ')})`;

type Subject = Pick<FleetEvent, 'kind' | 'namespace' | 'name'> & { uid: string };

type EventSubject = ObjectName & { uid: string };

interface Entry {
  subject: EventSubject;
  event: NewEvent;
}

/** SQL that locks or changes the subjects' rows, and returns each `uid` and `origin`. Its values start at $4. */
interface SubjectStatement {
  sql: string;
  values: unknown[];
  notices: ChangeNotice[];
}

function present({ type, reason, message, time }: EventRecord): ClusterEvent {
  return { type, reason, message, time: time.toISOString() };
}

/** The kinds that have events. What the hub does for the others shows in the events of their clusters. */
export type EventTopic = Exclude<DeclaredTopic, 'set' | 'policy' | 'user'>;

export function hasEvents(topic: DeclaredTopic): topic is EventTopic {
  return !['set', 'policy', 'user'].includes(topic);
}

@Injectable()
export class EventStore {
  constructor(
    private readonly dataSource: DataSource,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Pass a transaction's manager to store the event together with the change that it reports. */
  record(subject: EventSubject, event: NewEvent, manager?: EntityManager, topic?: EventTopic): Promise<void> {
    return this.recordAll([{ subject, event }], manager, topic);
  }

  /** Stores the events in order. An event whose subject has just been deleted is dropped. */
  async recordAll(entries: Entry[], manager = this.dataSource.manager, topic: EventTopic = 'cluster'): Promise<void> {
    if (entries.length === 0) return;
    const sql = `SELECT uid, origin FROM ${SUBJECTS[topic].table} WHERE uid = ANY($4) FOR KEY SHARE`;
    const values = [entries.map(({ subject }) => subject.uid)];
    await this.recordWith({ sql, values, notices: [] }, entries, manager, topic);
  }

  /** Makes a change and stores the events that report it, in one statement. */
  async recordWith(
    { sql, values, notices }: SubjectStatement,
    entries: Entry[],
    manager: EntityManager,
    topic: EventTopic = 'cluster',
  ): Promise<void> {
    const rows = entries.map(({ subject: { uid }, event: { type, reason, message } }, place) => {
      return { place, uid, type, reason: storableText(reason), message: storableText(message) };
    });
    const own = entries.map(({ subject: { uid, namespace, name } }) => {
      return { topic, what: 'event', uid, namespace, name } as ChangeNotice;
    });
    const parameters = [payloadsOf([...own, ...notices]), JSON.stringify(rows), new Date(), ...values];
    await manager.query(`WITH subject AS (${sql}), stored AS (${INSERT}) ${NOTIFY}`, parameters);
    for (const { subject, event } of entries) {
      const fields = { [topic]: qualifiedName(subject), reason: event.reason };
      this.log[event.type === 'Warning' ? 'warn' : 'info'](fields, event.message);
    }
  }

  async list(topic: EventTopic, { namespace, name }: ObjectName, query: LogQuery): Promise<Page<ClusterEvent>> {
    const { kind, table } = SUBJECTS[topic];
    const sql = `SELECT uid FROM ${table} WHERE namespace = $1 AND name = $2`;
    const [subject] = await this.dataSource.query<{ uid: string }[]>(sql, [namespace, name]);
    if (!subject) throw notFound(kind, { namespace, name });
    const rows = this.dataSource.manager.createQueryBuilder(EventRecord, 'event').where({ subjectUid: subject.uid });
    return mapPage(await readPage(rows, ['id'], query), present);
  }

  async listFleet(fleetQuery: FleetEventQuery): Promise<Page<FleetEvent>> {
    const { kind, namespace, name, labelSelector, type, ...query } = fleetQuery;
    const subjects = this.dataSource.createQueryBuilder().select('subject.uid').from(EVERY_SUBJECT, 'subject');
    for (const [field, value] of Object.entries({ kind, namespace, name }))
      if (value) subjects.andWhere(`subject.${field} = :${field}`, { [field]: value });
    if (labelSelector) filterByLabels(subjects, labelSelector);
    filterByNamespaces(subjects, query);
    const rows = this.dataSource.manager
      .createQueryBuilder(EventRecord, 'event')
      .where(`event.subjectUid IN (${subjects.getQuery()})`, subjects.getParameters());
    if (type) rows.andWhere({ type });
    const page = await readPage(rows, ['id'], query);

    const sql = `SELECT uid, kind, namespace, name FROM ${EVERY_SUBJECT} AS subject WHERE uid = ANY($1)`;
    const found = await this.dataSource.query<Subject[]>(sql, [page.items.map(({ subjectUid }) => subjectUid)]);
    const byUid = new Map(found.map(({ uid, ...subject }) => [uid, subject]));
    const items = page.items.flatMap((event) => {
      // A subject that was deleted since the first query has had its events deleted too.
      const subject = byUid.get(event.subjectUid);
      return subject ? [{ id: Number(event.id), ...subject, ...present(event) }] : [];
    });
    return { items, continue: page.continue };
  }

  /** Deletes the events older than `before`, and all but the newest thousand of each subject. */
  prune(before: Date): Promise<void> {
    return deleteInBatches(this.dataSource, PRUNE, [before, KEPT_PER_SUBJECT]);
  }

  unpublished(subjectUid: string): Promise<EventRecord[]> {
    const where = { subjectUid, published: false };
    return this.dataSource.manager.find(EventRecord, { where, order: { id: 'ASC' }, take: UNPUBLISHED_PER_PASS });
  }

  async markPublished({ id }: EventRecord): Promise<void> {
    await this.dataSource.manager.update(EventRecord, id, { published: true });
  }
}
