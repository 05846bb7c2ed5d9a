import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of another project's own file, where a copy is at hand beside the checkout. */
export function upstreamFile(path: string): string | undefined {
  const file = fileURLToPath(new URL(`../../../shared/upstream/${path}`, import.meta.url));
  if (existsSync(file)) return file;
  console.warn(`!!! ${path} of another project was not found. Testing against a stand-in. !!!`);
  return undefined;
}
