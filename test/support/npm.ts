import { run } from '../sandbox/run.js';

/** Runs npm as from a person's shell: `npm run` leaves variables that point a second npm back at the checkout. */
export function npm(cwd: string, ...args: string[]): Promise<string> {
  const ofThisRun = Object.keys(process.env).filter((name) => /^npm_(?!config_(registry|cache|userconfig))/.test(name));
  const PATH = process.env.PATH?.split(':').filter((folder) => !folder.endsWith('node_modules/.bin'));
  const env = {
    ...Object.fromEntries(ofThisRun.map((name) => [name, undefined])),
    PATH: PATH?.join(':'),
    SCARF_ANALYTICS: 'false',
    npm_config_prefer_offline: 'true',
  };
  return run('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { cwd, env });
}
