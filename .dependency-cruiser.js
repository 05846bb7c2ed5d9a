// The rooms of src/, and what each may import. docs/internals/architecture.md says what belongs in each.
const MAY_IMPORT = {
  lib: [],
  api: ['lib'],
  clients: ['lib', 'api'],
  platform: ['lib', 'api'],
  core: ['lib', 'api', 'clients', 'platform'],
  providers: ['lib', 'api', 'clients', 'core/contract'],
  features: ['lib', 'api', 'clients', 'platform', 'core'],
  cli: ['lib', 'api', 'clients', 'providers/context-role', 'providers/outside'],
};

const within = (folders) => `^src/(${folders.join('|')})[/.]`;
const SERVE = '^src/cli/commands/serve\\.ts$';

const KIT = '^src/providers/operator-kit/';
const MEMBERSHIP = '^src/providers/native/membership/';
const NATIVE_OPERATIONS = '^src/providers/native/operations/';

// What loading providers/index.ts loads, beside lib and api.
const STATIC_PART = [
  '^src/providers/(index|context-role|outside)\\.ts$',
  '^src/providers/[^/]+/(descriptor\\.ts$|foreign/)',
  '^src/providers/operator-kit/(backup-settings|translator)\\.ts$',
  '^src/core/contract/(descriptor|rbac)\\.ts$',
];

const roomRules = Object.entries(MAY_IMPORT).map(([room, allowed]) => ({
  name: `${room}-keeps-to-its-imports`,
  from: { path: within([room]), pathNot: [SERVE, NATIVE_OPERATIONS] },
  to: { path: '^src/', pathNot: within([room, ...allowed]) },
}));

const rules = [
  ...roomRules,
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'every-folder-is-a-room', from: {}, to: { path: '^src/[^/]+/', pathNot: within(Object.keys(MAY_IMPORT)) } },
  {
    name: 'serve-loads-the-hub-only-when-it-runs',
    from: { path: SERVE },
    to: { path: '^src/', pathNot: within(['cli', ...MAY_IMPORT.cli, 'platform/config']), dynamic: false },
  },
  {
    name: 'native-operations-may-use-the-core',
    from: { path: NATIVE_OPERATIONS },
    to: { path: '^src/', pathNot: within(['providers', 'core', ...MAY_IMPORT.providers]) },
  },
  {
    name: 'no-nest-and-no-database',
    from: { path: within(['lib', 'api', 'clients', 'cli']) },
    to: { path: 'node_modules/(@nestjs|typeorm|pg|pg-boss)/' },
  },
  {
    name: 'the-contract-needs-no-hub',
    from: { path: within(['core/contract']) },
    to: { path: '^src/', pathNot: within(['core/contract', 'lib', 'api', 'clients']) },
  },
  {
    name: 'providers-stand-alone',
    from: { path: '^src/providers/([^/]+)/' },
    to: { path: '^src/providers/[^/]+/', pathNot: ['^src/providers/$1/', KIT, MEMBERSHIP] },
  },
  {
    name: 'membership-serves-any-provider',
    from: { path: MEMBERSHIP },
    to: { path: '^src/providers/', pathNot: [KIT, MEMBERSHIP] },
  },
  {
    name: 'a-descriptor-loads-no-nest-and-no-hooks',
    from: { path: STATIC_PART },
    to: {
      path: ['^src/', 'node_modules/@nestjs/'],
      pathNot: [...STATIC_PART, within(['lib', 'api', 'clients/kube/objects'])],
      dependencyTypesNot: ['type-only', 'dynamic-import'],
    },
  },
  {
    name: 'only-the-index-names-a-provider',
    from: { path: '^src/(providers/)?[^/]+$', pathNot: '^src/providers/index\\.ts$' },
    to: { path: '^src/providers/[^/]+/', pathNot: '^src/providers/(operator-kit|contract-suite)/' },
  },
  {
    name: 'features-meet-at-their-index',
    from: { path: '^src/features/([^/]+)/' },
    to: { path: '^src/features/', pathNot: ['^src/features/$1/', '^src/features/[^/]+/index\\.ts$'] },
  },
  {
    name: 'only-controllers-know-http',
    from: {
      path: '^src/.+/',
      pathNot: [
        '^src/platform/http/',
        '^src/core/inventory/object-(routes|writer)\\.ts$',
        '\\.(controller|module)\\.ts$',
      ],
    },
    to: { path: ['^src/platform/http/', 'node_modules/fastify/'] },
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
