// Installs and builds whatever is missing or out of date, so that `npm start`, `npm test` and `npm run demo` work
// in a bare clone. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const INSTALLED = 'node_modules/.package-lock.json';
const BUILT = 'dist/src/main.js';
const BUILD_FAILED = 'dist/failed';

function changedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  const names = readdirSync(path).filter((name) => !name.endsWith('.test.ts'));
  return Math.max(0, ...names.map((name) => changedAt(join(path, name))));
}

function npm(...args) {
  console.error(`Running npm ${args.join(' ')}`);
  // `npm pack --dry-run` needs a real build too.
  const env = { ...process.env, SCARF_ANALYTICS: 'false', npm_config_dry_run: 'false' };
  return spawnSync('npm', args, { stdio: ['ignore', 2, 2], env }).status === 0;
}

const sourcesChangedAt = Math.max(...['src', 'web', 'migrations', 'tsconfig.json'].map(changedAt));
const needsBuild = changedAt(BUILT) < sourcesChangedAt || existsSync(BUILD_FAILED);
const lacksTools = (needsBuild || process.argv.includes('--dev')) && !existsSync('node_modules/typescript');
// npm writes the two files at about the same moment.
const needsInstall = lacksTools || changedAt(INSTALLED) < changedAt('package-lock.json') - 5000;

if (needsInstall && !npm('ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error')) process.exit(1);
if (needsBuild && !npm('run', '--silent', 'build')) {
  // The compiler writes its output even when it finds errors.
  if (existsSync('dist')) writeFileSync(BUILD_FAILED, '');
  process.exit(1);
}
