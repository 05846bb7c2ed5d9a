import { readFileSync } from 'node:fs';

function readVersion(): string {
  // The build adds one folder, dist/, above the sources.
  const root = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../../../', import.meta.url);
  return (JSON.parse(readFileSync(new URL('package.json', root), 'utf8')) as { version: string }).version;
}

export const HUB_VERSION = readVersion();
