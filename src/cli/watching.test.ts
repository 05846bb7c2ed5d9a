import { PassThrough } from 'node:stream';
import { describe, expect, it } from 'vitest';
import type { EtcdCluster } from '../api/cluster.js';
import type { FleetEvent } from '../api/fleet-event.js';
import type { Api } from './api.js';
import { followClusters, isWanted, messagesOf } from './cluster-stream.js';
import { EventFeed } from './event-feed.js';
import { WatchCache } from './watch-cache.js';

describe('a watch', () => {
  it('tells of what came, changed and went between two lists, and not of a new reading', () => {
    const item = (name: string, health: string, observedAt: string) => ({ name, status: { health, observedAt } });
    const known = new WatchCache<ReturnType<typeof item>>(({ name }) => name);
    known.replaceAll(['same', 'sick', 'gone'].map((name) => item(name, 'Healthy', '1')));
    const changes = known.replaceAll([
      item('same', 'Healthy', '2'),
      item('sick', 'Degraded', '2'),
      item('new', '', ''),
    ]);
    expect(changes.map(({ type, object }) => `${type} ${object.name}`)).toEqual([
      'DELETED gone',
      'MODIFIED sick',
      'ADDED new',
    ]);
    expect(known.remove('never shown', 'deleted')).toEqual([]);
  });

  it('lists again while the stream is silent, and loses no message by it', async () => {
    const cluster = (health: string) =>
      ({ metadata: { namespace: 'shop', name: 'db' }, status: { health, placement: {} } }) as EtcdCluster;
    const stream = new PassThrough();
    const standInApi = { open: async () => stream } as unknown as Api;
    let listed = cluster('Healthy');
    const known = new WatchCache<EtcdCluster>(() => 'cluster/shop/db');
    const seen: string[] = [];
    for await (const [change] of followClusters(standInApi, { names: [] }, async () => [listed], known, 5)) {
      if (!change) continue;
      seen.push(change.object.status.health);
      if (seen.length === 1) listed = cluster('Unknown');
      if (seen.length === 2)
        stream.write(`data: ${JSON.stringify({ type: 'MODIFIED', object: cluster('Degraded') })}\n\n`);
      if (seen.length === 3) break;
    }
    expect(seen).toEqual(['Healthy', 'Unknown', 'Degraded']);
  });

  it('reads messages however they are cut, and ends quietly when the stream breaks', async () => {
    async function* chunks() {
      yield* [': watching\n\nda', 'ta: {"type":"ADD', 'ED"}\n\n:\n\ndata: {"type":"DELETED"}\n\ndata: {"ty'];
      throw new Error('aborted');
    }
    const types = [];
    for await (const { type } of messagesOf(chunks())) types.push(type);
    expect(types).toEqual(['ADDED', 'DELETED']);
  });

  it.for([
    [{ names: ['cluster/shop/orders'] }, { names: ['cluster/default/orders'] }],
    [{ selector: 'tier in (gold)' }, { selector: '!tier' }],
    [{ context: 'east' }, { context: 'west' }],
    [{ provider: 'native' }, { provider: 'imported' }],
    [{ health: 'Healthy' }, { health: 'Degraded' }],
    [{ search: 'OP/or' }, { search: 'native' }],
  ])('keeps a cluster for %j, and not for %j', async (filters) => {
    const cluster = {
      metadata: { namespace: 'shop', name: 'orders', labels: { tier: 'gold' } },
      status: { health: 'Healthy', placement: { context: 'east', provider: 'native' } },
    } as unknown as EtcdCluster;
    expect(await Promise.all(filters.map((one) => isWanted(cluster, { names: [], ...one })))).toEqual([true, false]);
  });
});

describe('the feed of events', () => {
  const idsOf = (events: FleetEvent[]) => events.map(({ id }) => id);
  const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const feedOf = (stored: number[]) =>
    new EventFeed(async (limit, from) => {
      const rest = stored.filter((id) => id < Number(from ?? Infinity)).sort((a, b) => b - a);
      const items = rest.slice(0, limit).map((id) => ({ id }) as FleetEvent);
      return { items, continue: rest.length > limit ? String(rest[limit - 1]) : null };
    });

  it('gives the last few, and then each new one once, however many come', async () => {
    const stored = range(1, 10);
    const feed = feedOf(stored);
    expect([idsOf(await feed.last(3)), feed.isTruncated, await feed.sinceLastRead()]).toEqual([[8, 9, 10], true, []]);
    stored.push(...range(11, 360));
    expect([idsOf(await feed.sinceLastRead()), await feed.sinceLastRead()]).toEqual([range(11, 360), []]);
  });

  it('gives one that was stored after a later one', async () => {
    const stored = [...range(1, 1200), 1202];
    const feed = feedOf(stored);
    expect([(await feed.last(Infinity)).length, feed.isTruncated]).toEqual([1201, false]);
    stored.push(1201);
    expect(idsOf(await feed.sinceLastRead())).toEqual([1201]);
  });
});
