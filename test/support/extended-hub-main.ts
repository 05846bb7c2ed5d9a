// The built hub, with the provider module that the first argument names.
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';

// The module imports from src/, as one inside the hub does. Nest needs the decorator metadata that only the build has.
const [source, built] = ['../../src/', '../../dist/src/'].map((path) =>
  JSON.stringify(new URL(path, import.meta.url).href),
);
const hook = `export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (!found.url.startsWith(${source})) return found;
  return { url: found.url.replace(${source}, ${built}).replace(/\\.ts$/, '.js'), format: 'module' };
}`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const { startHub } = await import('../../src/hub.js');
const { readSettings } = await import('../../src/platform/config/settings.js');
const { createLog } = await import('../../src/platform/config/log.js');
const { default: providerModule } = await import(pathToFileURL(process.argv[2]!).href);

const hub = await startHub(readSettings({}, process.env), createLog('info'), [providerModule]);
process.on('SIGTERM', () => void hub.stop().then(() => process.exit(0)));
