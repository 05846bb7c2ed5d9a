import {
  allow,
  blocked,
  defineProvider,
  desired,
  managedSpecOf,
  OperatorProvider,
  operatorRunning,
  problemIf,
  referenceTo,
  servicePublication,
  singleMemberStartObstacle,
  Translator,
  z,
  type ClusterScope,
  type Declaration,
  type FieldProblem,
  type HookResult,
  type HookScope,
  type OperatorDescriptor,
  type OperatorResource,
  type ProviderReport,
} from 'etcdhub/provider';

type Pocket = OperatorResource<{ phase?: string }>;

const POCKET = { apiVersion: 'pocket.example.com/v1', kind: 'Pocket', plural: 'pockets' };
const LIMIT_RANGE = { apiVersion: 'v1', kind: 'LimitRange', plural: 'limitranges' };

const options = z.strictObject({
  lining: z.enum(['cotton', 'silk']).optional().describe("The pocket's lining. Default: cotton."),
});

const operator: OperatorDescriptor<Pocket> = {
  resource: POCKET,
  product: 'pocket-operator',

  translate(cluster) {
    const { size, version, storage, providerOptions = {} } = managedSpecOf(cluster);
    const { lining } = options.parse(providerOptions);
    return desired(operator.resource, {
      metadata: referenceTo(cluster),
      spec: { members: size, release: version, disk: storage.size, lining },
    });
  },

  read(resource) {
    const translator = new Translator(resource);
    translator.set('spec.provider', 'pocket');
    translator.set('spec.tls.enabled', false);
    translator.move('spec.members', 'spec.size');
    translator.move('spec.release', 'spec.version');
    translator.move('spec.disk', 'spec.storage.size');
    translator.move('spec.lining', 'spec.providerOptions.lining');
    return translator.finish();
  },

  publication: (cluster) => servicePublication(cluster, cluster.name),
  podLabels: (name) => ({ pocket: name }),
  restartObstacle: singleMemberStartObstacle,
};

class PocketProvider extends OperatorProvider<Pocket> {
  readonly type = 'pocket';
  readonly description = 'Runs the cluster through pocket-operator.';
  readonly options = options;
  protected readonly fields = ['targetNamespace', 'size', 'version', 'storage.size', 'adopt'];
  protected readonly maxNameLength = 60;

  /** The operator's pods have no requests, and never start in a namespace that limits them. */
  override async beforeCreate(scope: HookScope): Promise<HookResult> {
    const { namespace } = referenceTo(scope.cluster);
    const { items } = await scope.kube.list(LIMIT_RANGE, { namespace, signal: scope.signal });
    if (items.length === 0) return super.beforeCreate(scope);
    return blocked('LimitRange', `Namespace ${namespace} has a LimitRange. Choose another targetNamespace.`);
  }

  protected check({ spec }: Declaration): FieldProblem[] {
    return problemIf((spec.size ?? 0) > 5, 'spec.size', 'A pocket holds five members at most. Lower it.');
  }

  protected async report(_scope: ClusterScope, live?: Pocket): Promise<ProviderReport> {
    const phase = live?.status?.phase;
    const verdict = phase === undefined ? undefined : { running: phase === 'Running', message: `the phase ${phase}` };
    return { conditions: [operatorRunning(verdict)] };
  }
}

export default defineProvider({
  provider: new PocketProvider(operator),
  rules: { manage: [allow(['list'], '', ['limitranges'])] },
  foreignKinds: [{ ...POCKET, translate: (source) => operator.read(source) }],
});
