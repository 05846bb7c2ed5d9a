// A provider that asks the parent process for the answer of every hook.
import { Inject, Module } from '@nestjs/common';
import { ProviderRegistry } from '../../src/core/contract/provider-registry.js';
import type { ClusterProvider, DeclaredCluster, HookScope } from '../../src/core/contract/provider.js';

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
      process.send!({
        id,
        hook,
        cluster: cluster.name,
        contextName,
        spec: cluster.spec,
        previous: previous?.spec,
        next: next?.spec,
      });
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

@Module({})
export default class ScriptedModule {
  constructor(@Inject(ProviderRegistry) registry: ProviderRegistry) {
    registry.register(provider);
  }
}
