import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import {
  availableEtcdLines,
  ensureEtcd,
  startSandbox,
  whyNoSandbox,
  type EtcdBuild,
  type KubeCluster,
} from '../sandbox/index.js';
import { spawnHub } from './hub-process.js';

declare module 'vitest' {
  export interface ProvidedContext {
    postgresUrl: string;
    /** The folder is removed when the tests end, however they end. */
    scratchFolder: string;
    /** A pair of clusters for each worker. Empty where the sandbox cannot run. */
    kubeClusters: KubeCluster[][];
    /** Oldest first. */
    etcdBuilds: EtcdBuild[];
  }
}

/** An idle hub lends its Postgres, so that the tests need none installed and leave none behind. */
export async function startPostgres() {
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-test-'));
  const hub = await spawnHub({ env: { ETCDHUB_DATA_DIR: folder }, scratchFolder: folder });
  const password = (await readFile(join(folder, 'postgres-password'), 'utf8')).trim();
  const port = /"port":(\d+)/.exec(hub.output())![1];
  return {
    folder,
    url: `postgres://etcdhub:${password}@127.0.0.1:${port}/postgres`,
    stop: () => hub.stop().then(() => rm(folder, { recursive: true })),
  };
}

export default async function setUp(project: TestProject) {
  const obstacle = process.env.TEST_NO_SANDBOX === '1' ? 'TEST_NO_SANDBOX is set.' : whyNoSandbox();
  if (obstacle && process.env.CI) throw new Error(`The tests on Kubernetes cannot run. ${obstacle}`);
  if (obstacle) console.error(`\n!!! THE TESTS ON KUBERNETES WILL NOT RUN. ${obstacle} !!!\n`);

  const lines = await availableEtcdLines();
  const etcdLines = project.name === 'e2e' ? lines : lines.slice(-1);
  const progress = (line: string) => console.error(line);
  const pairs = { length: obstacle ? 0 : (project.config.maxWorkers ?? 1) };
  const [postgres, ...sandboxes] = await Promise.all([
    startPostgres(),
    ...Array.from(pairs, () => startSandbox({ clusters: ['east', 'west'], etcdLines, progress })),
  ]);
  project.provide('postgresUrl', postgres.url);
  project.provide('scratchFolder', postgres.folder);
  project.provide(
    'kubeClusters',
    sandboxes.map(({ clusters }) => clusters),
  );
  project.provide(
    'etcdBuilds',
    sandboxes[0]?.etcd ?? (await Promise.all(etcdLines.map((line) => ensureEtcd(line, progress)))),
  );
  return async () => {
    await Promise.all([postgres.stop(), ...sandboxes.map((sandbox) => sandbox.stop())]);
  };
}
