import { describe, expect, it } from 'vitest';
import { rollMembers } from './members.js';

interface State {
  /** What its EtcdMember says, and whether the hub has written that since its pod was made. */
  version: string;
  patched?: 'this pod' | 'an earlier pod';
  leads?: true;
  down?: true;
}

const [OLD, NEW] = ['3.5.37', '3.6.18'];

/** One pass over a stand-in for Kubernetes and etcd. Resolves to what was written, or else to how it ended. */
async function pass(states: Record<string, State>, version: string, clearedVersion?: string): Promise<string> {
  const entries = Object.entries(states);
  const members = entries.map(([name, { version: given, patched }]) => ({
    metadata: { name, annotations: patched && { 'etcdhub.dev/outdated-pod': patched === 'this pod' ? name : 'gone' } },
    spec: { version: given },
  }));
  const pods = entries.map(([name, { down }]) => ({
    metadata: { name, uid: name },
    status: { conditions: [{ type: 'Ready', status: down ? 'False' : 'True' }] },
  }));
  const seen = entries.map(([name, { leads, down }]) => ({
    name,
    healthy: !down,
    version: down ? undefined : OLD,
    role: leads ? 'Leader' : 'Follower',
  }));
  const written: string[] = [];
  const scope: any = {
    cluster: { name: 'db', namespace: 'a', spec: {} },
    order: { clearedVersion },
    observe: async () => ({ members: seen }),
    kube: {
      list: async ({ kind }: any) => ({ items: kind === 'Pod' ? pods : members }),
      delete: async (_kind: unknown, { metadata }: any) => written.push(`delete ${metadata.name}`),
    },
    objects: {
      patch: async (_kind: unknown, { metadata }: any, { spec }: any) =>
        written.push(`${metadata.name} to ${spec.version}`),
    },
  };
  const { outcome } = await rollMembers(scope, { metadata: { name: 'db' }, spec: { version } } as any);
  return written.join() || outcome;
}

describe("rolling Cozystack's members", () => {
  const leader = { version: OLD, leads: true } as const;
  const upgraded = { version: NEW, patched: 'an earlier pod' } as const;

  it('changes a follower, then deletes its pod, and takes the leader last', async () => {
    expect(await pass({ a: leader, b: { version: OLD } }, NEW, NEW)).toBe(`b to ${NEW}`);
    expect(await pass({ a: leader, b: { version: NEW, patched: 'this pod' } }, NEW, NEW)).toBe('delete b');
    expect(await pass({ a: leader, b: upgraded }, NEW, NEW)).toBe(`a to ${NEW}`);
    expect(await pass({ a: upgraded, b: upgraded }, NEW, NEW)).toBe('done');
  });

  it('restarts nothing for an adopted cluster whose members are behind its resource', async () => {
    expect(await pass({ a: leader, b: { version: OLD } }, NEW)).toBe('done');
  });

  it('stops no member while another is down, even one that it has changed already', async () => {
    const down = { ...upgraded, down: true } as const;
    expect(await pass({ a: leader, b: { version: OLD }, c: down }, NEW, NEW)).toBe('wait');
    expect(await pass({ a: leader, b: { version: NEW, patched: 'this pod' }, c: down }, NEW, NEW)).toBe('wait');
  });

  it('takes back the member that is down first, when the version is set back', async () => {
    expect(await pass({ a: leader, b: upgraded, c: { ...upgraded, down: true } }, OLD)).toBe(`c to ${OLD}`);
  });
});
