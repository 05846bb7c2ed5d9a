import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { readManifests, type SourceDocument } from '../resources/documents.js';
import { isAppliedAsItIs } from '../resources/foreign/convert.js';
import { PLURAL_OF_KIND } from '../resources/kinds.js';
import { API_VERSION } from '../resources/metadata.js';
import { codeOf, Refusal, type FieldProblem } from '../support/errors.js';
import { isObject } from '../support/json.js';
import { CommandError, usageError } from './exit.js';
import type { Target } from './targets.js';

export interface FileManifest extends SourceDocument {
  file: string;
}

/** In the form that editors link to. */
function describeInFile(file: string, { line, path, message }: FieldProblem): string {
  return [line ? `${file}:${line}` : file, path, message].filter(Boolean).join(': ');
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

async function readOneFile(path: string): Promise<FileManifest[]> {
  const file = path === '-' ? 'stdin' : path;
  try {
    const bytes = path === '-' ? await buffer(process.stdin) : await readFile(path);
    return (await readManifests(bytes)).map((document) => ({ ...document, file }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new CommandError(error.problems.map((problem) => describeInFile(file, problem)).join('\n'));
  }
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
  for (const path of paths) {
    try {
      for (const file of await filesAt(path)) manifests.push(...(await readOneFile(file)));
    } catch (error) {
      const code = codeOf(error);
      throw code ? new CommandError(`Cannot read ${path}: ${code === 'ENOENT' ? 'it does not exist' : code}.`) : error;
    }
  }
  if (manifests.length === 0) throw new CommandError(`No manifest was found in ${paths.join(', ')}.`);
  return manifests.map((manifest) => inNamespace(manifest, namespace));
}

/** The objects that some manifests declare. */
export async function readTargets(paths: string[], askedNamespace?: string): Promise<Target[]> {
  return (await readManifestFiles(paths, askedNamespace)).map((manifest) => {
    const { apiVersion, kind, metadata } = isObject(manifest.value) ? manifest.value : {};
    const { name, namespace } = isObject(metadata) ? metadata : {};
    const isOurs = apiVersion === (kind === 'Secret' ? 'v1' : API_VERSION) || isAppliedAsItIs(manifest.value);
    const plural = isOurs && Object.entries(PLURAL_OF_KIND).find(([known]) => known === kind)?.[1];
    if (plural && typeof name === 'string') {
      return { plural, name, namespace: typeof namespace === 'string' ? namespace : 'default' };
    }
    const message = 'Expected a kind that etcdhub apply takes, with a metadata.name.';
    throw new CommandError(describeInManifest(manifest, { path: '', message }));
  });
}
