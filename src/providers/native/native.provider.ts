import { CONFIG_MAP, POD, SECRET, SERVICE, STATEFUL_SET, VOLUME_CLAIM } from '../../kube/objects.js';
import { CLUSTER_LABEL, OWNER_LABEL, type Desired } from '../../kube/owned-objects.js';
import type { ClusterSpec } from '../../resources/cluster.js';
import { sameJson } from '../../support/json.js';
import { blocked, done, wait, type HookResult } from '../hook-result.js';
import { MANAGED_FIELDS, managedSpecOf } from '../common/managed-spec.js';
import type { ClusterProvider, ClusterScope, Declaration, EtcdAccess, HookScope } from '../provider.js';
import { blockedByRetainedData } from '../common/retained-data.js';
import { clusterSecrets, hubCredentials } from '../common/certificates.js';
import { memberHooks } from './members.js';
import { CLIENT_PORT, Names } from './names.js';
import { publicationFor, publishedHosts, services } from './services.js';
import { validate, validateChange } from './validation.js';

/** The objects that the peers share. */
async function sharedObjects(scope: ClusterScope): Promise<Desired[]> {
  const secrets = managedSpecOf(scope.cluster).tls.enabled ? await clusterSecrets(scope) : [];
  return [...services(scope.cluster), ...secrets];
}

/** Runs etcd with no operator. These hooks keep what the peers share; the engine steps the members. */
export class NativeProvider implements ClusterProvider {
  readonly type = 'native';
  readonly description = 'Runs the cluster on StatefulSets, with no operator. The hub manages its members.';
  readonly watches = [SERVICE, SECRET, CONFIG_MAP, VOLUME_CLAIM, STATEFUL_SET, POD];
  readonly members = memberHooks;
  readonly supports = {
    fields: [...MANAGED_FIELDS, 'pod', 'expose'],
    createsClusters: true,
    // A StatefulSet's name may have 52 characters, and a peer adds a dash and its ordinal.
    maxNameLength: 47,
  };

  readonly validate = validate;
  readonly validateChange = validateChange;

  withDefaults(declaration: Declaration): ClusterSpec {
    return { ...managedSpecOf(declaration), expose: { type: declaration.spec.expose?.type ?? 'ClusterIP' } };
  }

  async equal(scope: HookScope): Promise<string[]> {
    const differences = await scope.objects.differences(await sharedObjects(scope));
    return sameJson(scope.published, await publicationFor(scope))
      ? differences
      : [...differences, 'the endpoints changed'];
  }

  async beforeCreate({ cluster, kube, signal, published }: HookScope): Promise<HookResult> {
    // Endpoints are published once this check has passed, and it need not be made on every pass.
    if (published.endpoints.length > 0) return done;
    const { namespace } = new Names(cluster);
    const labelSelector = `${CLUSTER_LABEL}=${cluster.name},${OWNER_LABEL}!=${cluster.uid}`;
    const { items: claims } = await kube.list(VOLUME_CLAIM, { namespace, labelSelector, signal });
    const retained = claims.filter(({ metadata }) => !metadata.deletionTimestamp);
    if (retained.length > 0 && (await kube.list(STATEFUL_SET, { namespace, labelSelector, signal })).items.length > 0) {
      const found = `An etcd of this name is running in namespace ${namespace}, orphaned or under another hub`;
      return blocked('NotOwned', `${found}. Choose another name or targetNamespace, or import it by its pods.`);
    }
    if (retained.length > 0) return blockedByRetainedData(retained);
    return claims.length > 0
      ? wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed")
      : done;
  }

  async create(scope: HookScope): Promise<HookResult> {
    const shared = await sharedObjects(scope);
    if ((await scope.objects.differences(shared)).length > 0) {
      await scope.objects.ensureNamespace(new Names(scope.cluster).namespace);
      for (const object of shared) await scope.objects.ensure(object);
    }
    // Before the member step, since the members' certificates must carry the published addresses.
    scope.publish(await publicationFor(scope));
    return done;
  }

  /** The cluster is not ready while applications have no address for it. */
  afterCreate({ cluster, published }: HookScope): Promise<HookResult> {
    const { clientService, clientHost } = new Names(cluster);
    const pending = cluster.spec.expose?.type !== 'ClusterIP' && publishedHosts(published).includes(clientHost);
    const message = `Waiting for the context to give Service ${clientService} an address`;
    return Promise.resolve(pending ? wait('AddressPending', message, 10_000) : done);
  }

  update(scope: HookScope): Promise<HookResult> {
    return this.create(scope);
  }

  afterUpdate(scope: HookScope): Promise<HookResult> {
    return this.afterCreate(scope);
  }

  async delete({ cluster, objects }: HookScope): Promise<HookResult> {
    const { namespace, clientService, peerService, clientSecret, caSecret } = new Names(cluster);
    const gone = await Promise.all([
      ...[clientService, peerService].map((name) => objects.remove(SERVICE, { namespace, name })),
      ...[clientSecret, caSecret].map((name) => objects.remove(SECRET, { namespace, name })),
    ]);
    return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the Services and Secrets to go');
  }

  async access({ cluster, vault, published }: ClusterScope): Promise<EtcdAccess | undefined> {
    const { namespace, scheme } = new Names(cluster);
    const tls = scheme === 'https';
    const credentials = tls ? await hubCredentials(vault) : {};
    if (!credentials || published.endpoints.length === 0) return undefined;
    return { credentials, pods: { namespace, selector: `${OWNER_LABEL}=${cluster.uid}`, port: CLIENT_PORT, tls } };
  }
}
