import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { kubectl } from '../sandbox/index.js';
import { startPostgres } from '../support/global-setup.js';
import { readSettings } from './settings.js';

export default async function setUp(project: TestProject) {
  const { kubeconfigPath, subjects } = readSettings();
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-operators-'));
  const cluster = {
    name: 'target',
    kubeconfigPath,
    kubectl: 'kubectl',
    folder,
    nodeAddress: '',
    serviceRange: '',
    hostAddress: '',
    nodePid: 0,
  };
  for (const { resource } of subjects) await kubectl(cluster, ['get', 'customresourcedefinition', resource]);
  const postgres = await startPostgres();
  project.provide('postgresUrl', postgres.url);
  project.provide('scratchFolder', folder);
  project.provide('kubeClusters', [[cluster]]);
  project.provide('etcdBuilds', []);
  return async () => {
    await Promise.all([postgres.stop(), rm(folder, { recursive: true })]);
  };
}
