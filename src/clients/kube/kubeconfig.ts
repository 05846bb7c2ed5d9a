import { z } from 'zod';
import { readFirstDocument, withSourceLines, type SourceDocument } from '../../api/documents.js';
import { parseWith, withoutNulls } from '../../api/validation.js';
import { invalid, Refusal } from '../../lib/errors.js';
import { listOf, quote } from '../../lib/words.js';

const text = z.string().optional();
/** kubectl reads YAML 1.1, which has more words for these. */
const goBoolean = z
  .union(
    [z.boolean(), z.stringbool({ truthy: ['yes', 'y', 'on'], falsy: ['no', 'n', 'off'] })],
    'Must be true or false',
  )
  .optional();

const clusterSchema = z.looseObject({
  server: z.string().max(2000),
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': goBoolean,
  'tls-server-name': text,
  'proxy-url': text,
});

const execSchema = z.looseObject({
  apiVersion: z.string(),
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.array(z.object({ name: z.string(), value: z.string() })).optional(),
  provideClusterInfo: goBoolean,
  interactiveMode: text,
  installHint: text,
});

const userSchema = z.looseObject({
  token: text,
  tokenFile: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).optional(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).optional(),
  exec: execSchema.optional(),
});

// Entries stay unchecked until one is chosen: a person's file often holds broken entries that are not in use.
const entries = z.array(z.looseObject({ name: z.string().default('') })).default([]);
const fileSchema = z.object({ clusters: entries, users: entries, contexts: entries, 'current-context': text });

export type KubeconfigCluster = z.output<typeof clusterSchema>;
export type KubeconfigUser = z.output<typeof userSchema>;
export type ExecPlugin = z.output<typeof execSchema>;

/** One context of a kubeconfig. Parsing reads no file and runs nothing. */
export interface Kubeconfig {
  contextName: string;
  cluster: KubeconfigCluster;
  user: KubeconfigUser;
}

export function refuseKubeconfig(field: string, message: string): Refusal {
  return invalid(field ? `kubeconfig.${field}` : 'kubeconfig', message);
}

export type KubeconfigFile = z.output<typeof fileSchema> & Pick<SourceDocument, 'lineOf'>;
type Noun = 'cluster' | 'user' | 'context';

/** As for kubectl, the first file that has an entry of this name gives it. */
function fileWith<File extends KubeconfigFile>(files: File[], noun: Noun, name: string): File {
  const file = files.find((one) => one[`${noun}s`].some((entry) => entry.name === name));
  if (file) return file;
  const names = listOf(files.flatMap((one) => one[`${noun}s`].map((entry) => quote(entry.name)))) || 'none';
  throw refuseKubeconfig(`${noun}s`, `Has no ${noun} named ${quote(name)}. It has: ${names}.`);
}

function readEntry<Schema extends z.ZodType>(
  file: KubeconfigFile,
  noun: Noun,
  name: string,
  schema: Schema,
): z.output<Schema> {
  const list = file[`${noun}s`];
  const [entry = { name }, duplicate] = list.filter((candidate) => candidate.name === name);
  if (duplicate) throw refuseKubeconfig(`${noun}s`, `Has two ${noun}s named ${quote(name)}. Rename one.`);
  try {
    return parseWith(schema, entry[noun] ?? {}, ['kubeconfig', noun]);
  } catch (error) {
    const place = `${noun}s[${list.indexOf(entry)}]`;
    const lineOf = (path: string): number | undefined => file.lineOf(path.replace('kubeconfig', place));
    throw error instanceof Refusal ? withSourceLines(error, { value: entry, lineOf }) : error;
  }
}

/** An empty file is a kubeconfig with no entries. */
export async function readKubeconfigFile(source: string | Uint8Array): Promise<KubeconfigFile> {
  let document: SourceDocument | undefined;
  try {
    document = await readFirstDocument(source);
    return { lineOf: () => undefined, ...document, ...parseWith(fileSchema, withoutNulls(document?.value ?? {})) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw refuseKubeconfig('', `Is not a kubeconfig: ${(document ? withSourceLines(error, document) : error).message}`);
  }
}

/** kubectl takes a bare host and port, and uses TLS if the kubeconfig has any setting for it. */
function withScheme({ cluster, user }: Omit<Kubeconfig, 'contextName'>): KubeconfigCluster {
  if (cluster.server.includes('://')) return cluster;
  const settings = [
    cluster['certificate-authority'],
    cluster['certificate-authority-data'],
    cluster['insecure-skip-tls-verify'],
    user['client-certificate'],
    user['client-certificate-data'],
  ];
  return { ...cluster, server: `${settings.some(Boolean) ? 'https' : 'http'}://${cluster.server}` };
}

/** A context of these files, with the files that gave its cluster and its user. */
export function contextIn<File extends KubeconfigFile>(
  files: File[],
  contextName: string,
): { kubeconfig: Kubeconfig; origins: Record<'cluster' | 'user', File> } {
  const own = fileWith(files, 'context', contextName);
  const context = readEntry(own, 'context', contextName, z.object({ cluster: z.string(), user: text }));
  const origins = {
    cluster: fileWith(files, 'cluster', context.cluster),
    user: context.user ? fileWith(files, 'user', context.user) : own,
  };
  const cluster = readEntry(origins.cluster, 'cluster', context.cluster, clusterSchema);
  const user = context.user ? readEntry(origins.user, 'user', context.user, userSchema) : {};
  return { kubeconfig: { contextName, cluster: withScheme({ cluster, user }), user }, origins };
}

/** Chooses the context named `wanted`, else the only one, else the current one. */
export async function parseKubeconfig(source: string | Uint8Array, wanted?: string): Promise<Kubeconfig> {
  const file = await readKubeconfigFile(source);
  const names = file.contexts.map(({ name }) => name);
  const contextName = wanted ?? (names.length === 1 ? names[0] : file['current-context']);
  if (!contextName) {
    const found = names.length === 0 ? 'Has no contexts' : `Has the contexts ${listOf(names)} and no current-context`;
    throw refuseKubeconfig('', `${found}. Use the output of: kubectl config view --minify --flatten --context NAME`);
  }
  return contextIn([file], contextName).kubeconfig;
}

/** A kubeconfig with this context alone, so that a file's other credentials are neither sent nor stored. */
export function formatKubeconfig({ contextName: name, cluster, user }: Kubeconfig): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  });
}

export async function contextNamesOf(source: string | Uint8Array): Promise<string[]> {
  return (await readKubeconfigFile(source)).contexts.map(({ name }) => name);
}
