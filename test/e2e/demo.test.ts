import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { describeInAll } from '../support/breadth.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';

const run = promisify(execFile);

const HEALTHY_FLEET = [
  'carts native west 3/3 Running Healthy',
  'legacy imported east 1/1 Running Healthy',
  'orders native east 3/3 Running Healthy',
];

/** The rows of the table that the demo prints, without their versions and ages. */
async function fleetOfDemo(...args: string[]): Promise<string[]> {
  const { stdout } = await run('npm', ['run', 'demo', '--', ...args]);
  const rows = stdout.split('\n').filter((line) => line.startsWith('etcdhub-demo '));
  return rows.map((row) =>
    row
      .split(/ +/)
      .filter((_, column) => [1, 2, 3, 5, 6, 7].includes(column))
      .join(' '),
  );
}

describeInAll(noKubernetes)('npm run demo', () => {
  it('prints a healthy fleet on two clusters that it starts', async () => {
    expect(await fleetOfDemo()).toEqual(HEALTHY_FLEET);
  });

  it("does the same on a person's own clusters, and removes what it made", async () => {
    const folder = await mkdtemp(join(tmpdir(), 'etcdhub-kubeconfig-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const env = { KUBECONFIG: `${east.kubeconfigPath}:${west.kubeconfigPath}` };
    await writeFile(join(folder, 'config'), (await run(east.kubectl, ['config', 'view', '--flatten'], { env })).stdout);

    expect(await fleetOfDemo('--kubeconfig', join(folder, 'config'), '--etcd-version', newestEtcd.version)).toEqual(
      HEALTHY_FLEET,
    );
    for (const cluster of [east, west]) {
      await expect
        .poll(() => new Namespace(cluster).get('namespace/etcdhub-demo'), { timeout: 90_000 })
        .toBeUndefined();
    }
  });
});
