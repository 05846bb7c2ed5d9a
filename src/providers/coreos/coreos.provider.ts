import type { ObjectChange } from '../../api/apply-result.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { SECRET, type Kind } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { ClientAuthority } from '../../core/contract/client-authority.js';
import type { DiscoveredCluster, ExistingCluster } from '../../core/contract/existing.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, HookScope, ProviderReport } from '../../core/contract/provider.js';
import { isObject, parseJson, valueAt } from '../../lib/json.js';
import { clientAuthorityOf } from '../operator-kit/client-authority.js';
import { MANAGED_FIELDS, referenceTo, unlessEmpty } from '../operator-kit/managed-spec.js';
import { refuseMismatches } from '../operator-kit/mismatches.js';
import { specOfResource } from '../operator-kit/operator-adoption.js';
import { eventFeed, relayEvents } from '../operator-kit/operator-events.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunningByPhase } from '../operator-kit/operator-status.js';
import { fetchPods, type ContextFacts } from '../operator-kit/operator.js';
import { judgeAvailability } from './availability.js';
import { flavourOf, waitForRestore } from './context-checks.js';
import { OPERATOR_NAME, SAME_POD_FIELDS } from './foreign/names.js';
import { installationOf, INSTALLED_KINDS, judgeInstallation, leaveOperator } from './installation.js';
import { optionsOf } from './options.js';
import { issuedSecrets, recoverSecrets, removeSecrets } from './secrets.js';
import {
  COREOS_OPERATOR,
  issuesCertificates,
  OPTIONS_ANNOTATION,
  secretNamesOf,
  type OperatorCluster,
} from './translation.js';
import { check, checkChange } from './validation.js';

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
  readonly supports = {
    fields: [
      ...MANAGED_FIELDS,
      ...[...SAME_POD_FIELDS, 'env'].map((field) => `pod.${field}`),
      'expose.annotations',
      'expose.hostnames',
      'providerOptions',
    ],
    createsClusters: true,
    // A pod's host name adds a dash and ten random characters.
    maxNameLength: 52,
  };

  override readonly watches = [this.operator, SECRET];
  readonly beforeUpdate = waitForRestore;
  protected readonly check = check;
  protected override readonly checkChange = checkChange;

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

  override async findExisting(scope: ClusterScope): Promise<ExistingCluster | undefined> {
    const existing = await super.findExisting(scope);
    const live = existing?.objects[0]?.object as OperatorCluster | undefined;
    if (!existing || !live) return existing;
    const { cluster } = scope;
    const found = valueAt(specOfResource(this.descriptor, live), ['providerOptions']);
    refuseMismatches("the operator's resource", [
      ['providerOptions.tlsSecrets', unlessEmpty(secretNamesOf(cluster)), valueAt(found, ['tlsSecrets'])],
      ['providerOptions.serviceName', optionsOf(cluster).serviceName, valueAt(found, ['serviceName'])],
    ]);
    const secrets = issuesCertificates(cluster) ? await recoverSecrets(scope) : [];
    return { ...existing, objects: [...secrets, ...existing.objects] };
  }

  override async beforeCreate(scope: HookScope): Promise<HookResult> {
    const restored = await waitForRestore(scope);
    return restored.outcome === 'done' ? super.beforeCreate(scope) : restored;
  }

  override async create(scope: HookScope): Promise<HookResult> {
    for (const object of await installationOf(scope)) await scope.shared.ensure(object);
    for (const kind of kindsToLeave(scope)) await scope.shared.leave(kind, referenceTo(scope.cluster, OPERATOR_NAME));
    return super.create(scope);
  }

  override async afterDelete(scope: HookScope): Promise<HookResult> {
    const collected = await super.afterDelete(scope);
    if (collected.outcome !== 'done') return collected;
    await leaveOperator(scope);
    return (await removeSecrets(scope)) ? done : wait('Deleting', 'Waiting for the Secrets to go');
  }

  async clientAuthority(scope: ClusterScope): Promise<ClientAuthority | undefined> {
    return issuesCertificates(scope.cluster) ? clientAuthorityOf(scope) : undefined;
  }

  protected override async resolveFacts(scope: ClusterScope): Promise<ContextFacts> {
    const { cluster } = scope;
    const installed = optionsOf(cluster).installOperator && {
      operator: `${referenceTo(cluster).namespace}/${OPERATOR_NAME}`,
    };
    return { flavour: await flavourOf(scope), ...installed };
  }

  protected override async companionObjects(scope: ClusterScope): Promise<Desired[]> {
    return issuesCertificates(scope.cluster) ? issuedSecrets(scope) : [];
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
