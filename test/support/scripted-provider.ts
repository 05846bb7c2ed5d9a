// A provider that asks the parent process for the answer of every hook.
import { defineProvider, Translator, type ClusterProvider, type Declaration, type HookScope } from 'etcdhub/provider';

const HOOKS = ['init', 'exists', 'equal', 'status', 'access'].concat(
  ['Create', 'Update', 'Delete'].flatMap((act) => [`before${act}`, act.toLowerCase(), `after${act}`]),
);

const awaited = new Map<number, (reply: { value?: unknown; error?: string }) => void>();
let lastId = 0;
process.on('message', ({ id, ...reply }: { id: number }) => awaited.get(id)?.(reply));

function ask(hook: string) {
  return ({ cluster, contextName }: HookScope, previous?: Declaration, next?: Declaration) =>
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

export default defineProvider({
  provider,
  foreignKinds: [
    { apiVersion: 'scripted.example.com/v1', kind: 'Script', translate: (source) => new Translator(source).finish() },
  ],
  secretKeys: { ca: 'scripted-ca.crt', cert: 'scripted.crt', key: 'scripted.key' },
});
