import { z } from 'zod';
import { readOneDocument, withSourceLines, type SourceDocument } from '../../api/documents.js';
import { parseWith, withoutNulls } from '../../api/validation.js';
import { invalid, Refusal } from '../../lib/errors.js';
import { listOf, quote } from '../../lib/words.js';

const text = z.string().optional();

const clusterSchema = z.looseObject({
  server: z.string().max(2000),
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().optional(),
  'tls-server-name': text,
  'proxy-url': text,
});

const execSchema = z.looseObject({
  apiVersion: z.string(),
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.array(z.object({ name: z.string(), value: z.string() })).optional(),
  provideClusterInfo: z.boolean().optional(),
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
  exec: execSchema.optional(),
});

// Entries stay unchecked until one is chosen: a person's file often holds broken entries that are not in use.
const entries = z.array(z.looseObject({ name: z.string() })).default([]);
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

type KubeconfigFile = z.output<typeof fileSchema> & Pick<SourceDocument, 'lineOf'>;

function readEntry<Schema extends z.ZodType>(
  file: KubeconfigFile,
  noun: 'cluster' | 'user' | 'context',
  name: string,
  schema: Schema,
): z.output<Schema> {
  const list = file[`${noun}s`];
  const [entry, duplicate] = list.filter((candidate) => candidate.name === name);
  if (duplicate) throw refuseKubeconfig(`${noun}s`, `Has two ${noun}s named ${quote(name)}. Rename one.`);
  if (!entry) {
    const names = listOf(list.map((candidate) => quote(candidate.name))) || 'none';
    throw refuseKubeconfig(`${noun}s`, `Has no ${noun} named ${quote(name)}. It has: ${names}.`);
  }
  try {
    return parseWith(schema, entry[noun] ?? {}, ['kubeconfig', noun]);
  } catch (error) {
    const place = `${noun}s[${list.indexOf(entry)}]`;
    const lineOf = (path: string): number | undefined => file.lineOf(path.replace('kubeconfig', place));
    throw error instanceof Refusal ? withSourceLines(error, { value: entry, lineOf }) : error;
  }
}

async function readFile(source: string | Uint8Array): Promise<KubeconfigFile> {
  let document: SourceDocument | undefined;
  try {
    document = await readOneDocument(source);
    return { ...document, ...parseWith(fileSchema, withoutNulls(document.value)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw refuseKubeconfig('', `Is not a kubeconfig: ${(document ? withSourceLines(error, document) : error).message}`);
  }
}

/** Chooses the context named `wanted`, else the only one, else the current one. */
export async function parseKubeconfig(source: string | Uint8Array, wanted?: string): Promise<Kubeconfig> {
  const file = await readFile(source);
  const names = file.contexts.map(({ name }) => name);
  const contextName = wanted ?? (names.length === 1 ? names[0] : file['current-context']);
  if (!contextName) {
    const found = names.length === 0 ? 'Has no contexts' : `Has the contexts ${listOf(names)} and no current-context`;
    throw refuseKubeconfig('', `${found}. Use the output of: kubectl config view --minify --flatten --context NAME`);
  }
  const context = readEntry(file, 'context', contextName, z.object({ cluster: z.string(), user: text }));
  return {
    contextName,
    cluster: readEntry(file, 'cluster', context.cluster, clusterSchema),
    user: context.user ? readEntry(file, 'user', context.user, userSchema) : {},
  };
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
  return (await readFile(source)).contexts.map(({ name }) => name);
}
