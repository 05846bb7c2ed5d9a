import { EventEmitter } from 'node:events';
import { expect, it } from 'vitest';
import { OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import { PollRoster } from './poll-roster.js';

const UID = '5f0c2a34-7b1d-4c57-9a40-0d6f6f1c2e11';
const HOUR_MS = 3_600_000;

/** Starts a roster on stand-ins for an inventory of one cluster, and for the watches of its context. */
async function startRoster() {
  const { signal: leaseSignal } = new AbortController();
  const connections = new EventEmitter();
  const store = { versions: async () => new Map([[UID, '1']]), findEach: async () => [{ uid: UID, reading: null }] };
  const ownership = { leaseSignal: () => leaseSignal, onGained: () => undefined };
  const changes = { subscribe: () => undefined };
  const parts = [store, new EventEmitter(), connections, changes, ownership, { pollInterval: HOUR_MS }, console];
  const roster = new PollRoster(...(parts as unknown as ConstructorParameters<typeof PollRoster>));
  await roster.onApplicationBootstrap();
  const pod = { kind: 'Pod', metadata: { labels: { [OWNER_LABEL]: UID } } };
  return { entry: roster.entries.get(UID)!, changePod: () => connections.emit('objectChanged', 'east', pod) };
}

it("brings a poll forward when one of the cluster's pods changes", async () => {
  const { entry, changePod } = await startRoster();
  Object.assign(entry, { startedAt: Date.now() - 1000, dueAt: Date.now() + HOUR_MS });
  changePod();
  expect(entry.dueAt).toBeLessThanOrEqual(Date.now());
  expect(entry.suspectedAt).toBeDefined();
});

it('leaves a first poll in its turn when a watch begins', async () => {
  const { entry, changePod } = await startRoster();
  const { dueAt } = entry;
  changePod();
  expect([entry.dueAt, entry.suspectedAt]).toEqual([dueAt, undefined]);
});
