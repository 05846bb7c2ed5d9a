import { pause } from '../../lib/time.js';
import { isCompacted, isDenied } from './errors.js';
import { readLinearizably } from './maintenance.js';
import type { EtcdCaller } from './member-client.js';
import { countKeysAt } from './snapshot.js';

/** What one member showed. */
export interface MemberEvidence {
  id: string;
  /** The member's revision after a linearizable read, and after a second, begun once every member's first had ended. */
  revisions: [first: number, second: number];
  hash?: { revision: number; compactRevision: number; value: number; keyCount?: number };
}

export interface MemberComparison {
  /** The members that took part. A member that lags too far to serve a read is left out. */
  evidence: MemberEvidence[];
  outcome: 'same' | 'different' | 'inconclusive';
  /** The IDs of the members that differ from an agreeing majority. Empty if there is no such majority. */
  odd: string[];
}

interface CompareOptions {
  voters: number;
  hashed: boolean;
  hashTimeoutMs: number;
  signal: AbortSignal;
}

const READ_TIMEOUT_MS = 5000;

const ATTEMPTS = 4;
const RETRY_MS = 500;

/** A member that has served a linearizable read has every earlier write, so a lower revision is not lag. */
export function isBehind(member: MemberEvidence, other: MemberEvidence): boolean {
  return member.revisions[1] < other.revisions[0];
}

function hashesAreComparable({ hash: a }: MemberEvidence, { hash: b }: MemberEvidence): boolean {
  return a !== undefined && a.revision === b?.revision && a.compactRevision === b.compactRevision;
}

function differ(a: MemberEvidence, b: MemberEvidence): boolean {
  return isBehind(a, b) || isBehind(b, a) || (hashesAreComparable(a, b) && a.hash?.value !== b.hash?.value);
}

export function compareEvidence(evidence: MemberEvidence[], voters: number, hashed: boolean): MemberComparison {
  const agree = (a: MemberEvidence, b: MemberEvidence): boolean =>
    a === b || (!differ(a, b) && (!hashed || hashesAreComparable(a, b)));
  if (!evidence.some((a) => evidence.some((b) => differ(a, b)))) {
    const isProven = evidence.length > 1 && evidence.every((a) => evidence.every((b) => agree(a, b)));
    return { evidence, outcome: isProven ? 'same' : 'inconclusive', odd: [] };
  }
  const majority = evidence.filter((a) => evidence.filter((b) => !differ(a, b)).length > voters / 2);
  const odd = evidence.filter((a) => !majority.includes(a) && majority.some((b) => differ(a, b)));
  return { evidence, outcome: 'different', odd: odd.map(({ id }) => id) };
}

async function caughtUpRevision(client: EtcdCaller): Promise<number | undefined> {
  try {
    await readLinearizably(client, READ_TIMEOUT_MS);
    return Number((await client.call('Maintenance/Status', {}, READ_TIMEOUT_MS)).header.revision);
  } catch {
    return undefined;
  }
}

async function hashAt(client: EtcdCaller, revision: number, timeoutMs: number): Promise<MemberEvidence['hash']> {
  try {
    const reply = await client.call('Maintenance/HashKV', { revision }, timeoutMs);
    const compactRevision = Number(reply.compact_revision);
    const hashed = revision || Number(reply.header.revision);
    const keyCount = await countKeysAt(client, hashed);
    return { revision: hashed, compactRevision, value: Number(reply.hash), keyCount };
  } catch (error) {
    if (isDenied(error)) throw error;
    // Older versions refuse the very revision that was compacted, even when it is the current one.
    return revision > 0 && isCompacted(error) ? hashAt(client, 0, timeoutMs) : undefined;
  }
}

async function collect(
  members: Map<string, EtcdCaller>,
  { hashed, hashTimeoutMs }: CompareOptions,
  current: boolean,
): Promise<MemberEvidence[]> {
  const clients = [...members];
  const first = await Promise.all(clients.map(([, client]) => caughtUpRevision(client)));
  const second = await Promise.all(clients.map(([, client]) => caughtUpRevision(client)));
  const served = clients.flatMap(([id, client], index) => {
    const [before, after] = [first[index], second[index]];
    if (before === undefined || after === undefined) return [];
    return { client, id, revisions: [before, after] as [number, number] };
  });
  const revision = current ? 0 : Math.min(...served.map(({ revisions }) => revisions[1]));
  const evidence: MemberEvidence[] = [];
  // One at a time, since a member applies no write while it hashes.
  for (const { client, ...member } of served) {
    const hash = hashed && served.length > 1 ? await hashAt(client, revision, hashTimeoutMs) : undefined;
    evidence.push({ ...member, hash });
  }
  return evidence;
}

/** Compares the voters' data. A difference counts only if found twice in a row. Rejects if the user may not hash. */
export async function compareMembers(
  members: Map<string, EtcdCaller>,
  options: CompareOptions,
): Promise<MemberComparison> {
  const { voters, hashed, signal } = options;
  let last: MemberComparison | undefined;
  for (let attempt = 1; attempt <= ATTEMPTS && !signal.aborted; attempt += 1) {
    // A member answers for a compacted revision from a cache that a restart empties. The current revision needs none.
    const idle =
      last?.outcome === 'inconclusive' && new Set(last.evidence.flatMap(({ revisions }) => revisions)).size === 1;
    const comparison = compareEvidence(await collect(members, options, idle), voters, hashed);
    const isConfirmed = last?.outcome === 'different' && comparison.outcome === 'different';
    if (comparison.outcome === 'same' || isConfirmed) return comparison;
    last = comparison;
    await pause(RETRY_MS, signal);
  }
  return { evidence: last?.evidence ?? [], outcome: 'inconclusive', odd: [] };
}
