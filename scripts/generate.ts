import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { spawnHub } from '../test/support/hub-process.js';
import { API_TYPES_FILE, apiTypesOf } from './api-types.js';
import { chartFiles, GENERATED_FOLDER } from './chart-files.js';

const files = Object.entries(chartFiles());
rmSync(GENERATED_FOLDER, { recursive: true, force: true });
for (const [name, text] of files) {
  const path = join(GENERATED_FOLDER, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const folder = mkdtempSync(join(tmpdir(), 'etcdhub-generate-'));
const hub = await spawnHub({ env: { ETCDHUB_DATA_DIR: folder }, scratchFolder: folder });
try {
  writeFileSync(API_TYPES_FILE, await apiTypesOf(hub.url));
} finally {
  await hub.stop();
  rmSync(folder, { recursive: true });
}
