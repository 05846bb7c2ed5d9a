import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readManifests, type SourceDocument } from '../api/documents.js';
import { foreignKindOf } from '../api/foreign.js';
import { KINDS } from '../api/kinds.js';
import type { FieldProblem } from '../lib/errors.js';
import { isObject } from '../lib/json.js';
import { CommandError, usageError } from './exit.js';
import { cannotRead, describeInFile, InputReader, nameOfInput, rethrowWithFileName } from './input-files.js';
import { OWN_API_VERSION, type ObjectRef } from './object-ref.js';

export interface FileManifest extends SourceDocument {
  file: string;
}

export function describeInManifest(manifest: FileManifest, problem: FieldProblem): string {
  return describeInFile(manifest.file, { ...problem, line: manifest.lineOf(problem.path) });
}

async function filesAt(path: string): Promise<string[]> {
  if (path === '-' || !(await stat(path)).isDirectory()) return [path];
  // Hidden files are editors' and archivers' leftovers.
  const names = (await readdir(path)).filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name));
  return names.sort().map((name) => join(path, name));
}

/** Fills in the namespace that was asked for, and refuses a manifest that names another. */
function inNamespace(manifest: FileManifest, namespace: string | undefined): FileManifest {
  const { value } = manifest;
  if (!namespace || !isObject(value) || !isObject(value.metadata)) return manifest;
  if ((value.metadata.namespace ?? namespace) === namespace)
    return { ...manifest, value: { ...value, metadata: { ...value.metadata, namespace } } };
  const path = 'metadata.namespace';
  const message = `Is set, and --namespace says ${namespace}. Remove one.`;
  throw usageError(describeInManifest(manifest, { path, message }));
}

/** Reads files, the YAML and JSON files of folders, and `-` for standard input. */
export async function readManifestFiles(paths: string[], namespace?: string): Promise<FileManifest[]> {
  const manifests: FileManifest[] = [];
  const reader = new InputReader();
  for (const path of paths) {
    for (const input of await filesAt(path).catch(cannotRead(path))) {
      const file = nameOfInput(input);
      const documents = await readManifests(await reader.read(input)).catch(rethrowWithFileName(file));
      manifests.push(...documents.map((document) => ({ ...document, file })));
    }
  }
  if (manifests.length === 0) throw new CommandError(`No manifest was found in ${paths.join(', ')}.`);
  return manifests.map((manifest) => inNamespace(manifest, namespace));
}

async function targetOf(manifest: FileManifest): Promise<ObjectRef> {
  const { apiVersion, kind, metadata } = isObject(manifest.value) ? manifest.value : {};
  const { name, namespace } = isObject(metadata) ? metadata : {};
  const isOurs =
    apiVersion === (kind === 'Secret' ? 'v1' : OWN_API_VERSION) ||
    foreignKindOf(manifest.value, await (await import('./providers.js')).localForeignKinds())?.appliesDirectly;
  const plural = isOurs && Object.entries(KINDS).find(([known]) => known === kind)?.[1].plural;
  if (plural && typeof name === 'string')
    return { plural, name, namespace: typeof namespace === 'string' ? namespace : 'default' };
  const message = 'Expected a kind that etcdhub apply takes, with a metadata.name.';
  throw new CommandError(describeInManifest(manifest, { path: '', message }));
}

/** The objects that some manifests declare. */
export async function readObjectRefs(paths: string[], namespace?: string): Promise<ObjectRef[]> {
  return Promise.all((await readManifestFiles(paths, namespace)).map(targetOf));
}
