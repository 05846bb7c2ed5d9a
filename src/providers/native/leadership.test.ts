import { expect, it } from 'vitest';
import type { MemberScope } from '../operator-kit/member-hooks.js';
import { resultOfChange } from './leadership.js';

const UNHEALTHY = 'etcdserver: unhealthy cluster';

/** Fakes the members a, b and c, of which a leads. `misses` maps each member to the peer that it counts as cut off. */
async function afterRefusal(misses: Record<string, string>, down = ''): Promise<string | false> {
  const members = ['a', 'b', 'c'].map((id) => ({
    id,
    name: id,
    role: id === 'a' ? 'Leader' : 'Follower',
    healthy: id !== down,
  }));
  const lineOf = (id: string, peer: string) =>
    `etcd_network_active_peers{Local="${id}",Remote="${peer}"} ${Number(misses[id] !== peer)}`;
  const scope = {
    observation: { members },
    leader: () => ({ call: () => Promise.resolve({}) }),
    clientOf: (id: string) => ({
      metrics: () => Promise.resolve(Buffer.from(['a', 'b', 'c', 'f'].map((peer) => lineOf(id, peer)).join('\n'))),
    }),
    emit: () => Promise.resolve(),
  };
  const result = await resultOfChange(scope as unknown as MemberScope, 'adding d', UNHEALTHY);
  return result.outcome !== 'done' && result.message;
}

it('takes the leadership from a member that wrongly counts another as cut off, and gives it to one that does not', async () => {
  expect(await afterRefusal({ a: 'b' })).toContain('from a to c');
  expect(await afterRefusal({ a: 'b', c: 'b' })).toContain('from a to b');
});

it('only waits if the leader is right, misses a former member, or no other knows better', async () => {
  const results = [
    afterRefusal({}),
    afterRefusal({ a: 'b' }, 'b'),
    afterRefusal({ a: 'f' }),
    afterRefusal({ a: 'b', b: 'c', c: 'a' }),
  ];
  expect(await Promise.all(results)).toEqual(Array(4).fill(`etcd put off adding d: ${UNHEALTHY}`));
});
