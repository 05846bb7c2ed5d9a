// A three-member cluster goes to and fro between two real Kubernetes clusters. Usage: npm run bench:move -- [rounds] [MiB]
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { ClusterEvent } from '../../src/api/cluster-status.js';
import { availableEtcdLines, kubectl, startSandbox, TOOLBOX_IMAGE } from '../sandbox/index.js';
import { runCommand, spawnHub } from '../support/hub-process.js';
import { connectTo, SteadyClient } from '../support/steady-client.js';

const [rounds = 3, mebibytes = 0] = process.argv.slice(2).map(Number);
const PACE = { everyMs: 10, deadlineMs: 250 };

const sandbox = await startSandbox({ clusters: ['east', 'west'], etcdLines: (await availableEtcdLines()).slice(-1) });
const folder = await mkdtemp(join(tmpdir(), 'etcdhub-bench-'));
const token = randomBytes(16).toString('hex');
const hub = await spawnHub({
  env: { ETCDHUB_DATA_DIR: folder, ETCDHUB_ADMIN_TOKEN: token, ETCDHUB_HELPER_IMAGE: TOOLBOX_IMAGE },
});

async function etcdhub(args: string[], input?: string): Promise<string> {
  const { code, stdout, stderr } = await runCommand(args, {
    input,
    env: { ETCDHUB_SERVER: hub.url, ETCDHUB_TOKEN: token },
  });
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

async function read(path: string): Promise<any> {
  const headers = { authorization: `Bearer ${token}` };
  return (await fetch(`${hub.url}/api/v1/namespaces/default/clusters/db${path}`, { headers })).json();
}

/** The second promotion splits the voters evenly, and the next removal ends that. */
function evenSplitMs(events: ClusterEvent[]): number {
  const [promoted, removed] = ['MemberPromoted', 'MemberRemoved'].map(
    (reason) => events.filter((event) => event.reason === reason)[1],
  );
  return Date.parse(removed!.time) - Date.parse(promoted!.time);
}

try {
  for (const { name, kubeconfigPath } of sandbox.clusters)
    await etcdhub(['context', 'add', name, '--kubeconfig', kubeconfigPath]);
  const { version } = sandbox.etcd[0]!;
  const spec = { provider: 'native', context: 'east', version, expose: { type: 'NodePort' } };
  await etcdhub(
    ['apply', '-f', '-'],
    JSON.stringify({ apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata: { name: 'db' }, spec }),
  );
  await etcdhub(['wait', 'db']);
  const { data } = JSON.parse(await kubectl(sandbox.clusters[0]!, ['get', 'secret', 'db-client-tls', '-o', 'json']));
  const files = Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
  const ways = async () => (await read('')).status.endpoints.map((endpoint: string) => ({ endpoint, files }));
  const filler = connectTo((await ways())[0]);
  for (let filled = 0; filled < mebibytes; filled += 1)
    await filler.put(`filler/${filled}`).value(randomBytes(1 << 20));
  filler.close();
  console.log(
    `etcd ${version} with ${mebibytes} MiB; a write every ${PACE.everyMs} ms, which fails over after ${PACE.deadlineMs} ms`,
  );

  for (const [index, mode] of ['Live', 'Snapshot'].flatMap((one) => Array<string>(rounds).fill(one)).entries()) {
    const client = new SteadyClient(await ways(), PACE, `move-${index}/`);
    const [startedAt, context] = [Date.now(), index % 2 === 0 ? 'west' : 'east'];
    const moving = etcdhub(['move', 'db', '--to-context', context, '--mode', mode, '-o', 'json']);
    while (!(await Promise.race([moving, pause(200)]))) client.ways = await ways();
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    await pause(2000);
    const { lost, unwatched } = await client.stop();
    const events: ClusterEvent[] = (await read('/events?limit=1000&order=newest')).items;
    const ofThisMove = events.filter(({ time }) => Date.parse(time) >= startedAt).reverse();
    const figure =
      mode === 'Live'
        ? `even split ${evenSplitMs(ofThisMove)} ms`
        : `writes stopped ${JSON.parse(await moving).writesStoppedMs} ms`;
    const writes = `${client.acknowledged.size} writes, ${lost.length} lost, ${unwatched.length} unwatched`;
    console.log(
      `${mode} to ${context}: ${seconds} s, ${figure}, longest gap ${Math.round(client.longestGapMs)} ms; ${writes}`,
    );
    if (mode === 'Snapshot') await etcdhub(['release', 'db', '--yes']);
  }
} finally {
  await hub.stop();
  await Promise.all([rm(folder, { recursive: true }), sandbox.stop()]);
}
