// The built hub with one more provider, "scripted", which asks the parent process for the answer of every hook.
import { Module } from '@nestjs/common';
import type { ClusterProvider, DeclaredCluster, HookScope } from '../../src/providers/provider.js';

const built = <Exports>(path: string): Promise<Exports> =>
  import(new URL(`../../dist/src/${path}`, import.meta.url).href);
const { startHub } = await built<typeof import('../../src/hub.js')>('hub.js');
const { readSettings } = await built<typeof import('../../src/config/settings.js')>('config/settings.js');
const { createLog } = await built<typeof import('../../src/config/log.js')>('config/log.js');
const { ProviderRegistry } = await built<typeof import('../../src/providers/provider-registry.js')>(
  'providers/provider-registry.js',
);

const HOOKS = ['init', 'exists', 'equal', 'status', 'access'].concat(
  ['Create', 'Update', 'Delete'].flatMap((act) => [`before${act}`, act.toLowerCase(), `after${act}`]),
);

const awaited = new Map<number, (reply: { value?: unknown; error?: string }) => void>();
let lastId = 0;
process.on('message', ({ id, ...reply }: { id: number }) => awaited.get(id)?.(reply));

function ask(hook: string) {
  return ({ cluster, contextName }: HookScope, previous?: DeclaredCluster, next?: DeclaredCluster) =>
    new Promise((resolve, reject) => {
      const id = (lastId += 1);
      awaited.set(id, ({ value, error }) => (error ? reject(new Error(error)) : resolve(value)));
      process.send!({ id, hook, cluster: cluster.name, contextName, previous: previous?.spec, next: next?.spec });
    });
}

const provider: ClusterProvider = {
  type: 'scripted',
  description: 'Answers as a test tells it to.',
  supports: { fields: ['args'], createsClusters: true, maxNameLength: 63 },
  withDefaults: ({ spec }) => spec,
  validate: () => [],
  ...Object.fromEntries(HOOKS.map((hook) => [hook, ask(hook)])),
};

class ScriptedModule {}
const register = (registry: InstanceType<typeof ProviderRegistry>) => registry.register(provider);
Module({ providers: [{ provide: 'scripted', inject: [ProviderRegistry], useFactory: register }] })(ScriptedModule);

const hub = await startHub(readSettings({}, process.env), createLog('info'), [ScriptedModule]);
process.on('SIGTERM', () => void hub.stop().then(() => process.exit(0)));
