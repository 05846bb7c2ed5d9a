// Imports point one way. A folder may import from the layers below its own, and not from those above.
const LAYERS = [
  ['cli'],
  ['sync', 'apply', 'metrics', 'notifications', 'keys', 'overview'],
  ['inspections'],
  ['schedules', 'operations'],
  ['restores'],
  ['backups'],
  ['reconcile', 'sets', 'discovery', 'history', 'findings', 'lineage'],
  ['health'],
  ['clusters'],
  ['contexts', 'secrets', 'events', 'admin'],
  ['http', 'jobs'],
  ['auth', 'database'],
  ['config'],
  ['providers'],
  ['etcd', 'snapshots', 'storage'],
  ['kube'],
  ['resources'],
  ['support'],
];

const within = (folders) => `^src/(${folders.join('|')})/`;

const layerRules = LAYERS.slice(1).map((folders, index) => ({
  name: `${folders.join('-')}-imports-downwards`,
  from: { path: within(folders) },
  to: { path: [within(LAYERS.slice(0, index + 1).flat()), '^src/[^/]+$'] },
}));

const rules = [
  ...layerRules,
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'every-folder-has-a-layer', from: {}, to: { path: '^src/[^/]+/', pathNot: within(LAYERS.flat()) } },
  {
    name: 'clients-know-no-framework',
    from: { path: within(['kube', 'etcd', 'snapshots', 'storage', 'resources', 'support']) },
    to: { path: 'node_modules/(@nestjs|typeorm|pg)/' },
  },
  {
    name: 'only-a-provider-knows-its-operator',
    from: { path: '^src/', pathNot: ['^src/providers/[^/]+/', 'built-in\\.module\\.ts$'] },
    to: { path: '^src/providers/[^/]+/' },
  },
  {
    name: 'providers-stand-alone',
    from: { path: '^src/providers/([^/]+)/' },
    to: { path: '^src/providers/[^/]+/', pathNot: ['^src/providers/$1/', '^src/providers/common/'] },
  },
  {
    name: 'only-controllers-know-http',
    from: { path: '^src/.+/', pathNot: ['^src/(http|cli)/', '\\.(controller|module)\\.ts$'] },
    to: { path: ['^src/http/', 'node_modules/fastify/'] },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
