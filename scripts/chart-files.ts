import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { customResourceDefinitions } from '../src/api/crd.js';
import * as builtIn from '../src/providers/index.js';

export const GENERATED_FOLDER = fileURLToPath(new URL('../helm/etcdhub/generated', import.meta.url));

const header = (source: string): string => `# Written by "npm run generate" from ${source}. Do not edit.\n`;

/** What the chart takes from the rest of the project, by path within that folder. A chart can read only its own files. */
export function chartFiles(): Record<string, string> {
  const alerts = readFileSync(new URL('../monitoring/alerts.yaml', import.meta.url), 'utf8');
  const files: Record<string, string> = { 'alerts.yaml': header('monitoring/alerts.yaml') + alerts };
  for (const definition of customResourceDefinitions(Object.values(builtIn))) {
    const { name } = definition.metadata as { name: string };
    // Helm reads YAML 1.1, in which a bare `y` or `on` is a boolean.
    const text = stringify(definition, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
    files[`crds/${name}.yaml`] = header('src/api') + text;
  }
  return files;
}
