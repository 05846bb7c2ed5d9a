import { compareMembers } from './comparison.js';
import type { MemberClient } from './member-client.js';
import { votersAmong } from './quorum.js';
import type { Observation } from './survey.js';

const HASH_TIMEOUT_MS = 300_000;

/** The voters whose data is proven (`sound`), or differs from the majority's (`odd`). A voter may be neither. */
export interface CorruptionCheck {
  sound: string[];
  odd: string[];
}

/**
 * An alarm CORRUPT that names no member leaves every member in doubt, so this compares their data. Returns `undefined`
 * if there is no such alarm.
 */
export async function checkCorruption(
  { members, clusterAlarms }: Observation,
  clientOf: (memberId: string) => MemberClient | undefined,
  signal: AbortSignal,
): Promise<CorruptionCheck | undefined> {
  if (!clusterAlarms?.includes('CORRUPT')) return undefined;
  const voters = votersAmong(members).map(({ id }) => id);
  if (voters.length === 1) return { sound: voters, odd: [] };
  const clients = new Map<string, MemberClient>();
  for (const id of voters) {
    const client = clientOf(id)?.dedicatedConnection();
    if (client) clients.set(id, client);
  }
  const close = (): void => clients.forEach((client) => client.close());
  signal.addEventListener('abort', close);
  try {
    const options = { voters: voters.length, hashed: true, hashTimeoutMs: HASH_TIMEOUT_MS, signal };
    const { outcome, evidence, odd } = await compareMembers(clients, options);
    const hashed = evidence.filter(({ id, hash }) => hash && !odd.includes(id)).map(({ id }) => id);
    const isSettled = (outcome === 'same' || odd.length > 0) && hashed.length > voters.length / 2;
    return { sound: isSettled ? hashed : [], odd };
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}
