import type { ObjectChange } from '../../api/apply-result.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { POD, type Kind } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { DiscoveredCluster } from '../../core/contract/existing.js';
import { done, type HookResult } from '../../core/contract/hook-result.js';
import type { ReplacementPlan } from '../../core/contract/maintenance.js';
import type { ClusterScope, HookScope, ProviderReport } from '../../core/contract/provider.js';
import { isObject, parseJson } from '../../lib/json.js';
import { MANAGED_FIELDS, referenceTo, unlessEmpty } from '../operator-kit/managed-spec.js';
import { eventFeed, relayEvents } from '../operator-kit/operator-events.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunningByPhase } from '../operator-kit/operator-status.js';
import { fetchPods, type ContextFacts } from '../operator-kit/operator.js';
import { OPTIONS_ANNOTATION } from '../operator-kit/translator.js';
import { judgeAvailability } from './availability.js';
import { flavourOf, waitForRestore } from './context-checks.js';
import { OPERATOR_NAME, SAME_POD_FIELDS } from './foreign/names.js';
import { coreosOptionsSchema, optionsOf } from './foreign/options.js';
import { installationOf, INSTALLED_KINDS, judgeInstallation, leaveOperator } from './installation.js';
import { COREOS_OPERATOR, type OperatorCluster } from './translation.js';
import { check } from './validation.js';

const EVENTS = eventFeed(COREOS_OPERATOR.resource, (kind, name) => (kind === 'EtcdCluster' ? name : ''));

/** The kinds of the operator's objects, if the cluster has used them and no longer asks for them. */
function kindsToLeave({ cluster, published }: ClusterScope): Kind[] {
  return published.providerStatus.operator && !optionsOf(cluster).installOperator ? INSTALLED_KINDS : [];
}

/** Declares the cluster to the CoreOS operator or to ON2IT's fork, issues its certificates, and can run the operator. */
class CoreosProvider extends OperatorProvider<OperatorCluster> {
  readonly type = 'coreos';
  readonly description =
    "Runs the cluster through the CoreOS operator or ON2IT's fork (etcd.database.coreos.com/v1beta2).";
  protected readonly fields = [
    ...MANAGED_FIELDS,
    ...[...SAME_POD_FIELDS, 'env'].map((field) => `pod.${field}`),
    'expose.annotations',
    'expose.hostnames',
  ];
  // A pod's host name adds a dash and ten random characters.
  protected readonly maxNameLength = 52;
  readonly options = coreosOptionsSchema;

  readonly alternatives = {
    Restart: 'The operator takes a member whose pod is deleted for dead, and replaces it. Use etcdhub replace-member.',
    restore:
      "The operator's own restore keeps the first member's data in its pod, and reports success when it fails. Restore with the native provider.",
  };

  readonly beforeUpdate = waitForRestore;
  protected readonly check = check;

  override async equal(scope: HookScope): Promise<string[]> {
    return [...(await super.equal(scope)), ...(await scope.shared.differences(await installationOf(scope)))];
  }

  override async preview(scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    const { shared, cluster } = scope;
    const own = await super.preview(scope);
    const joined = (await installationOf(scope)).map((object) => shared.previewEnsure(object));
    const left = kindsToLeave(scope).map((kind) => shared.previewLeave(kind, referenceTo(cluster, OPERATOR_NAME)));
    return [...(await Promise.all([...joined, ...left])), ...own];
  }

  override async beforeCreate(scope: HookScope): Promise<HookResult> {
    const restored = await waitForRestore(scope);
    return restored.outcome === 'done' ? super.beforeCreate(scope) : restored;
  }

  override async afterDelete(scope: HookScope): Promise<HookResult> {
    const collected = await super.afterDelete(scope);
    if (collected.outcome !== 'done') return collected;
    await leaveOperator(scope);
    return done;
  }

  protected override async resolveFacts(scope: ClusterScope): Promise<ContextFacts> {
    const { cluster } = scope;
    const installed = optionsOf(cluster).installOperator && {
      operator: `${referenceTo(cluster).namespace}/${OPERATOR_NAME}`,
    };
    return { flavour: await flavourOf(scope), ...installed };
  }

  protected override async write(scope: HookScope, wanted: Desired<OperatorCluster>): Promise<HookResult> {
    for (const object of await installationOf(scope)) await scope.shared.ensure(object);
    for (const kind of kindsToLeave(scope)) await scope.shared.leave(kind, referenceTo(scope.cluster, OPERATOR_NAME));
    return super.write(scope, wanted);
  }

  protected override async askToReplace(scope: ClusterScope, { host }: { host: string }): Promise<ReplacementPlan> {
    const pods = (await fetchPods(this.descriptor, scope)).filter(({ metadata }) => metadata.name === host);
    const deletes = pods.map((object) => ({ kind: POD, object }));
    return { description: 'delete its pod, which the operator takes for a dead member', deletes };
  }

  protected async report(
    scope: ClusterScope,
    live: OperatorCluster | undefined,
    observation: Observation,
  ): Promise<ProviderReport> {
    const pods = live && !hasQuorum(observation) ? await fetchPods(this.descriptor, scope) : [];
    const conditions = [
      judgeAvailability(live, observation, pods, Date.now()),
      operatorRunningByPhase(live?.status?.phase, live?.status?.reason),
    ];
    if (!live) return { conditions };
    conditions.push(...(await judgeInstallation(scope)));
    return { conditions, events: await relayEvents(scope, EVENTS, live) };
  }

  protected override toDiscoveredCluster(live: OperatorCluster): DiscoveredCluster {
    const discovered = super.toDiscoveredCluster(live);
    const recorded = parseJson(live.metadata.annotations?.[OPTIONS_ANNOTATION] ?? '');
    if (discovered.declaration && isObject(recorded))
      discovered.declaration.spec.providerOptions = unlessEmpty(recorded);
    return discovered;
  }
}

export const provider = new CoreosProvider(COREOS_OPERATOR);
