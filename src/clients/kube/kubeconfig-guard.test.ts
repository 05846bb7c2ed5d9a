import { mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { checkKubeconfig, type KubeconfigPolicy } from './kubeconfig-guard.js';
import type { KubeconfigCluster, KubeconfigUser } from './kubeconfig.js';

function check(user: KubeconfigUser, cluster: Partial<KubeconfigCluster> = {}, policy: Partial<KubeconfigPolicy> = {}) {
  return checkKubeconfig(
    { contextName: 'one', cluster: { server: 'https://api.example', ...cluster }, user },
    { allowedCommands: ['aws'], allowedFolders: [], allowInsecure: false, ...policy },
  );
}

const exec = (command: string, ...names: string[]) => ({
  exec: { apiVersion: 'v1', command, env: names.map((name) => ({ name, value: 'x' })) },
});

it.each<[KubeconfigUser, Partial<KubeconfigCluster>, string]>([
  [{ tokenFile: '/a' }, {}, 'user.tokenFile'],
  [{ 'client-key': 'a' }, {}, 'user.client-key'],
  [{ 'client-certificate': '/a' }, {}, 'user.client-certificate'],
  [{}, { 'certificate-authority': '/a' }, 'cluster.certificate-authority'],
  [exec('sh'), {}, 'user.exec'],
  [exec('/tmp/aws'), {}, 'user.exec'],
  [exec('aws', 'LD_PRELOAD'), {}, 'user.exec'],
  [exec('aws', 'AWS_CONFIG_FILE'), {}, 'user.exec'],
  [{ 'auth-provider': { name: 'oidc' } }, {}, 'user.auth-provider'],
  [{ token: 'REDACTED' }, {}, 'user.token'],
  [{ token: 'a\r\nHost: b' }, {}, 'user.token'],
  [{}, { 'certificate-authority-data': 'DATA+OMITTED' }, 'cluster.certificate-authority-data'],
  [{}, { server: 'http://api.example' }, 'cluster.server'],
  [{}, { server: 'https://user:password@api.example' }, 'cluster.server'],
  [{}, { server: 'file:///a' }, 'cluster.server'],
  [{}, { 'insecure-skip-tls-verify': true }, 'cluster.insecure-skip-tls-verify'],
])('refuses %j %j', async (user, cluster, field) => {
  await expect(check(user, cluster)).rejects.toMatchObject({ problems: [{ path: `kubeconfig.${field}` }] });
});

it('allows what the settings allow', async () => {
  await expect(check(exec('aws', 'AWS_PROFILE'))).resolves.toBeUndefined();
  await expect(check({}, { 'insecure-skip-tls-verify': true }, { allowInsecure: true })).resolves.toBeUndefined();
});

it('allows a file in an allowed folder, but no link or name that leads out of it', async () => {
  const [open, closed] = await Promise.all([1, 2].map(() => mkdtemp(join(tmpdir(), 'etcdhub-guard-'))));
  onTestFinished(async () => {
    for (const folder of [open!, closed!]) await rm(folder, { recursive: true });
  });
  await Promise.all([open, closed].map((folder) => writeFile(join(folder!, 'token'), 'x')));
  await symlink(join(closed!, 'token'), join(open!, 'link'));
  const withFile = (tokenFile: string) => check({ tokenFile }, {}, { allowedFolders: [open!] });
  await expect(withFile(`${open}/token`)).resolves.toBeUndefined();
  for (const path of [`${open}/link`, `${open}/../token`, `${open}-beside/token`])
    await expect(withFile(path)).rejects.toThrow('may not read');
});

it.each([
  ['eks get-token --cluster-name prod', 'AWS_ROLE_ARN', true],
  ['eks get-token --cluster-name --debug', 'AWS_ROLE_ARN', false],
  ['eks get-token --cluster-name prod --debug', 'AWS_ROLE_ARN', false],
  ['s3 cp a b', 'AWS_ROLE_ARN', false],
  ['eks get-token --cluster-name prod', 'AWS_ENDPOINT_URL', false],
])('holds a command to its pattern: %s with %s', async (args, variable, allowed) => {
  const user = { exec: { ...exec('aws', variable).exec, args: args.split(' ') } };
  const allowedCommands = ['AWS_ROLE_ARN=* aws eks get-token --cluster-name *'];
  expect(
    await check(user, {}, { allowedCommands }).then(
      () => true,
      () => false,
    ),
  ).toBe(allowed);
});
