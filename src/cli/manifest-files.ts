import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readManifests, type SourceDocument } from '../api/documents.js';
import type { FieldProblem } from '../lib/errors.js';
import { isObject } from '../lib/json.js';
import { CommandError, usageError } from './exit.js';
import { cannotRead, describeInFile, InputReader, nameOfInput, rethrowWithFileName } from './input-files.js';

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
