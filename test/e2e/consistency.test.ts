import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { backUp, fill } from '../support/backups.js';
import { itFirstInCi } from '../support/breadth.js';
import { corruptFollower } from '../support/divergence.js';
import { findingsOf, importLocal, untilFinding } from '../support/findings.js';
import { clusterPath, eventually, TestHub, unique } from '../support/test-hub.js';

const OFTEN = { inspections: { consistency: { interval: '1s' }, request: { enabled: true } } };

let hub: TestHub;

beforeAll(async () => {
  hub = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '500ms' } });
});
afterAll(() => hub.stop());

describe.concurrent('consistency', () => {
  // The other tests run on the newest line, so the oldest comes first.
  itFirstInCi(
    inject('etcdBuilds'),
    ({ line }) => `on etcd ${line} is quiet under writes, compactions and lag, and names a member that differs`,
    async (build, test) => {
      const { id, etcd, client } = await importLocal(hub, test, { build, size: 3 }, OFTEN);
      const stop = new AbortController();
      const writing = (async () => {
        for (let round = 1; !stop.signal.aborted; round += 1) {
          const written = await client
            .put(`/a/b/${round % 50}`)
            .value(round)
            .exec()
            .catch(() => undefined);
          if (round % 7 === 0)
            await client
              .delete()
              .key(`/a/b/${round % 50}`)
              .exec()
              .catch(() => undefined);
          if (written && round % 60 === 0)
            await client.kv.compact({ revision: written.header.revision }).catch(() => undefined);
          await new Promise((resolve) => setTimeout(resolve, 10));
        }
      })();
      const verdicts = new Set<string>();
      const comparisons = (wanted: number) =>
        eventually(async () => {
          const { severity, message = '' } = (await findingsOf(hub, id)).consistency ?? {};
          if (severity === 'ok') verdicts.add(message);
          expect(verdicts.size).toBeGreaterThanOrEqual(wanted);
        }, 90_000);
      await comparisons(5);
      const { members } = (await hub.cluster(id)).status;
      const lagging = etcd.members[members.findLastIndex(({ role }) => role === 'Follower')]!;
      lagging.freeze();
      await untilFinding(hub, id, 'consistency', { message: expect.stringContaining(`left out: ${lagging.name}`) });
      lagging.thaw();
      await comparisons(verdicts.size + 5);
      stop.abort();
      await writing;

      // An idle cluster that is compacted at its current revision, one of whose members has no hash of that in its cache.
      const { revision } = (await client.put('last').value('x')).header;
      await client.kv.compact({ revision, physical: true });
      await lagging.stop();
      await lagging.start();
      await hub.afterPolls(id, 4);
      await untilFinding(hub, id, 'consistency', {
        severity: 'ok',
        message: `3 members have the same hash at revision ${revision}.`,
      });
      expect((await hub.events(id)).filter(({ message }) => message.startsWith('consistency'))).toEqual([]);
      await untilFinding(hub, id, 'request', {
        severity: 'ok',
        message: expect.stringContaining('most under "/a/b/"'),
      });

      const odd = await corruptFollower(etcd);
      const oddId = members.find(({ name }) => name === odd.name)!.id;
      await untilFinding(hub, id, 'consistency', {
        severity: 'critical',
        members: [oddId],
        message: expect.stringMatching(`^${odd.name} holds other data`),
      });
      const backup = await backUp(hub, id);
      const saved = await readFile(hub.fileOf(backup.status.objectURL!), 'latin1');
      expect([saved.includes('the-true-value'), saved.includes('the-fake-value')]).toEqual([true, false]);
      expect((await hub.ok('get', `${clusterPath(id)}/keys?key=balance`)).items[0].value.text).toBe('the-true-value');
    },
  );

  it('tells a lasting gap in revisions, at one applied index, from lag', async (test) => {
    const { id, etcd } = await importLocal(hub, test, { size: 3 }, OFTEN);
    const [earlier, later] = [0, 1].map(() => join(inject('scratchFolder'), unique('snapshot')));
    for (const path of [earlier!, later!]) {
      await fill(etcd, 20);
      await etcd.etcdctl([`--endpoints=${etcd.endpoints[0]}`, 'get', 'x']);
      await etcd.etcdctl([`--endpoints=${etcd.endpoints[0]}`, 'snapshot', 'save', path]);
    }
    await Promise.all(etcd.members.map((member) => member.stop()));
    for (const member of etcd.members) await member.restore(member.name === 'member-1' ? earlier! : later!);
    await Promise.all(etcd.members.map((member) => member.start()));
    const message =
      'member-1 holds other data than the majority. With the whole log applied, the revisions are: member-0 41, member-1 21, member-2 41.';
    await untilFinding(hub, id, 'consistency', { severity: 'critical', message, details: { revisionGap: 20 } });

    // The finding is not cleared by the member's absence.
    await etcd.members[1]!.stop();
    await untilFinding(hub, id, 'consistency', { severity: 'unknown', members: [expect.any(String)] });
  });
});
