import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { silent, type Progress } from '../progress.js';
import { run } from '../run.js';
import { condaBundlePath, ensureCondaBundle, type CondaBundle } from './conda.js';
import { ensureGoEtcd, goEtcdPath, hasUsableGo } from './go.js';
import { findProgram } from './host.js';

export const ETCD_LINES = ['3.4', '3.5', '3.6', '3.7'] as const;

export type EtcdLine = (typeof ETCD_LINES)[number];

export interface EtcdBuild {
  line: EtcdLine;
  /** The version as the program reports it, such as `3.6.18`. */
  version: string;
  image: string;
  /** Path of the program. */
  etcd: string;
  /** Path of the program. */
  etcdctl: string;
}

export const ETCD_3_4: CondaBundle = {
  name: 'etcd-3.4',
  title: 'etcd 3.4',
  packages: ['etcd=3.4.16'],
  programs: ['etcd', 'etcdctl'],
};

/** The lines that are cached or can be had here, oldest first. */
export async function availableEtcdLines(): Promise<EtcdLine[]> {
  const canBuild = await hasUsableGo();
  const lines = ETCD_LINES.filter((line) =>
    line === '3.4'
      ? findProgram('micromamba') !== undefined || existsSync(condaBundlePath(ETCD_3_4))
      : canBuild || existsSync(goEtcdPath(line)),
  );
  // With nothing at hand, asking for 3.4 tells the user what to install.
  return lines.length > 0 ? lines : ['3.4'];
}

export async function ensureEtcd(line: EtcdLine, progress: Progress = silent): Promise<EtcdBuild> {
  if (!ETCD_LINES.includes(line)) throw new Error(`The sandbox has etcd ${ETCD_LINES.join(', ')}, but not ${line}.`);
  const folder = await (line === '3.4' ? ensureCondaBundle(ETCD_3_4, progress) : ensureGoEtcd(line, progress));
  const etcd = join(folder, 'etcd');
  const version = /^etcd Version: (\S+)/m.exec(await run(etcd, ['--version']))?.[1];
  if (!version) throw new Error(`${etcd} does not report a version. Remove ${folder} to get it anew.`);
  return { line, version, image: `quay.io/coreos/etcd:v${version}`, etcd, etcdctl: join(folder, 'etcdctl') };
}
