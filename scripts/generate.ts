import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chartFiles, GENERATED_FOLDER } from './chart-files.js';

const files = Object.entries(chartFiles());
rmSync(GENERATED_FOLDER, { recursive: true, force: true });
for (const [name, text] of files) {
  const path = join(GENERATED_FOLDER, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
