import type { IStatusResponse } from 'etcd3';
import type { MemberStatus } from '../../api/cluster-status.js';
import { toHexId } from './protocol.js';

const ALARM_LINE = /^(?:memberID:\s*(\d{1,20})\s+)?alarm:\s*(\w{1,32})/;
/** etcd has two kinds of alarm, so this only bounds a false reply. */
const MAX_KINDS = 4;

export interface RaisedAlarm {
  kind: string;
  /** Before 3.6, etcd names no member in the alarm CORRUPT, and gives the ID 0. */
  memberId: string;
}

/** The status call lists alarms. Asking for them outright would write to the raft log on every poll. */
export function alarmsIn(statuses: IStatusResponse[]): RaisedAlarm[] {
  const kinds = new Set<string>();
  return [...new Set(statuses.flatMap(({ errors }) => errors))].flatMap((line) => {
    const [, id = '0', kind] = ALARM_LINE.exec(line) ?? [];
    if (kind && kinds.size < MAX_KINDS) kinds.add(kind);
    return kind && kinds.has(kind) ? { kind, memberId: toHexId(id) } : [];
  });
}

export function kindsOf(alarms: RaisedAlarm[]): string[] {
  return [...new Set(alarms.map(({ kind }) => kind))];
}

/** The kinds of alarm that are raised, whichever member owns them. Any alarm makes every member refuse writes. */
export function alarmsOf(seen: { members: Pick<MemberStatus, 'alarms'>[]; clusterAlarms?: string[] }): string[] {
  return [...new Set([...seen.members.flatMap(({ alarms }) => alarms), ...(seen.clusterAlarms ?? [])])];
}
