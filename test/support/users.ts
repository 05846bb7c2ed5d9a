import { spawn } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject, type TestContext } from 'vitest';
import type { Condition } from '../../src/api/conditions.js';
import type { EtcdUser } from '../../src/api/user.js';
import type { LocalEtcdOptions } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import { objectPath } from './backups.js';
import { startOwnEtcd } from './history.js';
import { newestEtcd } from './kubernetes.js';
import { clusterManifest, conditionOf, eventually, secretManifest, unique, type TestHub } from './test-hub.js';

/** The keys of a Secret in the format Default. */
export type Values = Record<string, string | undefined>;

export function userManifest(id: string, spec: object) {
  return { ...clusterManifest(id, spec), kind: 'EtcdUser' };
}

export function readWrite(prefix: string) {
  return { permissions: [{ prefix, access: 'ReadWrite' }] };
}

export function untilUser(
  hub: TestHub,
  id: string,
  wanted: Partial<Condition> = { status: 'True' },
  type = 'Ready',
): Promise<EtcdUser> {
  return eventually(async () => {
    const user: EtcdUser = await hub.ok('get', objectPath('users', id));
    expect(conditionOf(user, type), JSON.stringify(user.status)).toMatchObject(wanted);
    return user;
  }, 120_000);
}

export async function credentialsOf(hub: TestHub, id: string): Promise<Values> {
  await untilUser(hub, id);
  const given = await hub.ok('get', `${objectPath('users', id)}/credentials`);
  return { ...given, endpoints: given.endpoints.join() };
}

export async function writeValues(values: Values): Promise<string> {
  const folder = await mkdtemp(join(inject('scratchFolder'), 'credentials-'));
  for (const [name, text] of Object.entries(values)) await writeFile(join(folder, name), text ?? '');
  return folder;
}

async function flagsFor(values: Values): Promise<string[]> {
  const folder = await writeValues(values);
  const files = Object.entries({ cacert: 'ca.crt', cert: 'tls.crt', key: 'tls.key' });
  return [
    `--endpoints=${values.endpoints}`,
    ...files.flatMap(([flag, name]) => (values[name] ? `--${flag}=${join(folder, name)}` : [])),
    ...(values.username ? [`--user=${values.username}`, `--password=${values.password}`] : []),
  ];
}

/** Runs the real etcdctl with nothing but what a Secret holds. */
export async function etcdctlWith(values: Values, ...command: string[]): Promise<string> {
  const flags = await flagsFor(values);
  return (
    await run(newestEtcd.etcdctl, [...flags, '--command-timeout=3s', ...command], { env: { NO_PROXY: '*' } })
  ).trim();
}

/** Watches one key with the real etcdctl. Resolves, once a write has been seen, to what it has printed so far. */
export async function watchWith(values: Values, key: string, test: TestContext): Promise<() => string> {
  const child = spawn(newestEtcd.etcdctl, [...(await flagsFor(values)), 'watch', key], { env: { NO_PROXY: '*' } });
  test.onTestFinished(() => void child.kill());
  let printed = '';
  child.stdout.on('data', (bytes) => (printed += bytes));
  await eventually(async () => {
    await etcdctlWith(values, 'put', key, 'begun');
    expect(printed).toContain('begun');
  });
  return () => printed;
}

export const REFUSED = /permission denied|authentication failed|user name is empty/;

export const ROOT = { username: 'root', password: 'a password' };

/** A real etcd, imported as `db` into a namespace of its own. With TLS the hub is given its CA. */
export async function importForUsers(
  hub: TestHub,
  test: TestContext,
  spec: object = {},
  options: Partial<LocalEtcdOptions> = {},
) {
  const etcd = await startOwnEtcd(test, { ...options, args: ['--bcrypt-cost=4', ...(options.args ?? [])] });
  const namespace = unique('shop');
  const idOf = (name: string) => `${namespace}/${name}`;
  const { tls, endpoints } = etcd;
  const connection = { endpoints, secretRef: tls && { name: 'client' } };
  const manifests = [
    secretManifest(idOf('root'), ROOT),
    ...(tls
      ? [
          secretManifest(idOf('client'), { 'ca.crt': tls.ca, 'tls.crt': tls.cert, 'tls.key': tls.key }),
          secretManifest(idOf('ca'), { 'tls.crt': tls.ca, 'tls.key': tls.caKey }),
        ]
      : []),
    clusterManifest(idOf('db'), {
      provider: 'imported',
      connection,
      allowMaintenance: true,
      auth: { enabled: true, secretRef: { name: 'root' } },
      tls: tls && { caSecretRef: { name: 'ca' } },
      ...spec,
    }),
  ];
  await hub.apply(...manifests);
  await hub.until(idOf('db'), 'Ready');
  const addUser = async (name: string, userSpec: object = readWrite(`/${name}/`)) => {
    await hub.apply(userManifest(idOf(name), { cluster: 'db', ...userSpec }));
    return credentialsOf(hub, idOf(name));
  };
  const asRoot = (...command: string[]) => etcd.etcdctl([`--user=root:${ROOT.password}`, ...command]);
  const listed = async (what: 'user' | 'role') => (await asRoot(what, 'list')).trim().split('\n');
  return { etcd, namespace, idOf, manifests, addUser, asRoot, listed };
}
