import { createPrivateKey, X509Certificate } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { isAbsolute, resolve, sep } from 'node:path';
import { quote } from '../../lib/words.js';
import { fileReferences } from './kubeconfig-files.js';
import { refuseKubeconfig, type ExecPlugin, type Kubeconfig } from './kubeconfig.js';

/** What the hub's settings let an uploaded kubeconfig do. */
export interface KubeconfigPolicy {
  /** Each is `[VARIABLE=*]... command [argument]...`, where `*` is one value. A bare command takes any arguments. */
  allowedCommands: string[];
  allowedFolders: string[];
  allowInsecure: boolean;
}

/** These variables only choose among the hub's own settings. Others can point a plugin at files, servers or code. */
const HARMLESS_VARIABLES = ['AWS_PROFILE', 'AWS_REGION', 'AWS_DEFAULT_REGION', 'AWS_STS_REGIONAL_ENDPOINTS'];

async function isInside(path: string, folders: string[]): Promise<boolean> {
  const real = (name: string): Promise<string> => realpath(name).catch(() => resolve(name));
  const file = await real(path);
  return (await Promise.all(folders.map(real))).some((folder) => file.startsWith(folder.replace(/\/$/, '') + sep));
}

async function checkFiles(kubeconfig: Kubeconfig, policy: KubeconfigPolicy): Promise<void> {
  for (const { section, field, path } of fileReferences(kubeconfig)) {
    if (isAbsolute(path) && (await isInside(path, policy.allowedFolders))) continue;
    throw refuseKubeconfig(
      `${section}.${field}`,
      `Names the file ${quote(path)}, and a kubeconfig may not read the hub's files. Embed it with ` +
        '"etcdhub context add" or "kubectl config view --flatten", or list its folder in ETCDHUB_KUBECONFIG_ALLOW_DIRS.',
    );
  }
}

function fitsPattern({ command, args = [], env = [] }: ExecPlugin, pattern: string): boolean {
  const words = pattern.split(/\s+/);
  const commandAt = words.findIndex((word) => !word.endsWith('=*'));
  const variables = words.splice(0, Math.max(0, commandAt));
  const [allowedCommand, ...allowedArgs] = words;
  const fits = (allowed: string, arg = '-'): boolean => (allowed === '*' ? !arg.startsWith('-') : allowed === arg);
  const argsFit =
    args.length === allowedArgs.length && allowedArgs.every((allowed, index) => fits(allowed, args[index]));
  return (
    command === allowedCommand &&
    (allowedArgs.length === 0 || argsFit) &&
    env.every(({ name }) => HARMLESS_VARIABLES.includes(name) || variables.includes(`${name}=*`))
  );
}

function checkCommand(plugin: ExecPlugin, policy: KubeconfigPolicy): void {
  if (policy.allowedCommands.some((pattern) => fitsPattern(plugin, pattern))) return;
  throw refuseKubeconfig(
    'user.exec',
    `Runs the command ${quote(plugin.command)}, which the hub does not allow with these arguments and variables. ` +
      'Use a token or a client certificate, or list it in ETCDHUB_KUBECONFIG_ALLOW_COMMANDS.',
  );
}

function checkServer({ cluster }: Kubeconfig, policy: KubeconfigPolicy): void {
  const server = URL.canParse(cluster.server) ? new URL(cluster.server) : undefined;
  if (!server || !/^https?:$/.test(server.protocol) || server.username || server.password || server.search) {
    throw refuseKubeconfig('cluster.server', 'Must be a URL such as https://host:6443, with no login in it.');
  }
  const proxy = cluster['proxy-url'];
  if (proxy && !(URL.canParse(proxy) && /^(https?|socks5h?):/.test(proxy))) {
    throw refuseKubeconfig('cluster.proxy-url', 'Must be an http, https or socks5 URL.');
  }
  const isLoopback = /^(127(\.\d+){3}|localhost|\[::1\])$/.test(server.hostname) && !proxy;
  if (policy.allowInsecure || isLoopback) return;
  const remedy = 'Use https with certificate-authority-data, or set ETCDHUB_KUBECONFIG_ALLOW_INSECURE=true.';
  if (server.protocol === 'http:') throw refuseKubeconfig('cluster.server', `Is not encrypted. ${remedy}`);
  if (cluster['insecure-skip-tls-verify']) {
    throw refuseKubeconfig('cluster.insecure-skip-tls-verify', `Turns off TLS verification. ${remedy}`);
  }
}

function readPem<T>(field: string, data: string | undefined, read: (pem: Buffer) => T): T | undefined {
  try {
    return data ? read(Buffer.from(data, 'base64')) : undefined;
  } catch {
    throw refuseKubeconfig(field, 'Must be unencrypted PEM, in base64. It may have been cut short or redacted.');
  }
}

function checkCredentials({ cluster, user }: Kubeconfig): void {
  if (user['auth-provider']) {
    throw refuseKubeconfig('user.auth-provider', 'Is not supported. Use a token, a client certificate or exec.');
  }
  if (user.token === 'REDACTED') {
    throw refuseKubeconfig('user.token', 'Is redacted. Add --flatten to "kubectl config view".');
  }
  if (user.token && !/^[!-~]+$/.test(user.token.trim())) {
    throw refuseKubeconfig('user.token', 'Must be one line with no spaces.');
  }
  const readCertificate = (pem: Buffer): X509Certificate => new X509Certificate(pem);
  readPem('cluster.certificate-authority-data', cluster['certificate-authority-data'], readCertificate);
  const certificate = readPem('user.client-certificate-data', user['client-certificate-data'], readCertificate);
  const key = readPem('user.client-key-data', user['client-key-data'], createPrivateKey);
  if (certificate && key && !certificate.checkPrivateKey(key)) {
    throw refuseKubeconfig('user.client-key-data', 'Is not the key of the client certificate.');
  }
}

/** Throws a refusal unless the kubeconfig is usable and stays within the policy. */
export async function checkKubeconfig(kubeconfig: Kubeconfig, policy: KubeconfigPolicy): Promise<void> {
  await checkFiles(kubeconfig, policy);
  if (kubeconfig.user.exec) checkCommand(kubeconfig.user.exec, policy);
  checkCredentials(kubeconfig);
  checkServer(kubeconfig, policy);
}
