import type { ClusterSpec } from '../../api/cluster.js';
import type { ClientAuthority } from '../../core/contract/client-authority.js';
import { done, type HookResult } from '../../core/contract/hook-result.js';
import type {
  ClusterProvider,
  ClusterScope,
  Declaration,
  EtcdAccess,
  HookScope,
  Published,
} from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { sameJson } from '../../lib/json.js';
import { readNamedAuthority } from '../operator-kit/authority-sources.js';
import { borrowedAuthority } from '../operator-kit/client-authority.js';
import { CLIENT_PORT } from '../operator-kit/managed-spec.js';
import type { Signer } from '../operator-kit/outside-authority.js';
import { successorOfRelease } from './bitnami/successor.js';
import { readCredentials } from './credentials.js';
import { discoverPods } from './discovery.js';

function publicationFor({ spec }: Declaration): Published {
  return { endpoints: spec.connection?.endpoints ?? [], providerStatus: {} };
}

function publish(scope: HookScope): Promise<HookResult> {
  scope.publish(publicationFor(scope.cluster));
  return Promise.resolve(done);
}

/** Watches a cluster that something else runs. It changes nothing, whatever the deletion policy. */
class ImportedProvider implements ClusterProvider {
  readonly type = 'imported';
  readonly description = 'Watches an existing cluster, by endpoint or by pod selector.';
  readonly supports = {
    fields: ['connection', 'allowMaintenance', 'auth', 'tls.caSecretRef'],
    createsClusters: false,
    maxNameLength: 63,
  };

  readonly discover = discoverPods;
  readonly successorOf = successorOfRelease;
  readonly afterCreate = publish;
  readonly afterUpdate = publish;

  withDefaults({ namespace, spec }: Declaration): ClusterSpec {
    const given = spec.connection?.pods;
    const pods = given && { namespace, port: CLIENT_PORT, ...given };
    const connection = spec.connection && { ...spec.connection, pods };
    return { ...spec, connection, allowMaintenance: spec.allowMaintenance ?? false };
  }

  validate({ spec }: Declaration): FieldProblem[] {
    const { endpoints, pods, addressMap = {} } = spec.connection ?? {};
    const needsContext = 'Is required with connection.pods. Name the context of the pods.';
    const noTls = "An import's TLS follows its endpoints and its Secret. Remove it.";
    const onlyWatches = 'The hub only watches this cluster. Set spec.allowMaintenance, or remove this field.';
    const neverDestroys = 'The hub never destroys an imported cluster: deleting one only forgets it. Remove the field.';
    const isMapped = Object.keys(addressMap).length > 0;
    return [
      ...problemIf(!endpoints === !pods, 'spec.connection', 'Give either endpoints or pods.'),
      ...problemIf(pods && !spec.context, 'spec.context', needsContext),
      ...problemIf(pods && isMapped, 'spec.connection.addressMap', 'Applies only to endpoints. Remove it.'),
      ...problemIf(
        pods?.credentials?.username && !pods.credentials.password,
        'spec.connection.pods.credentials.password',
        'Is required with a username.',
      ),
      ...problemIf(spec.tls?.enabled === false, 'spec.tls', noTls),
      ...problemIf(spec.maintenance?.window && !spec.allowMaintenance, 'spec.maintenance.window', onlyWatches),
      ...problemIf(spec.auth?.enabled !== undefined && !spec.allowMaintenance, 'spec.auth.enabled', onlyWatches),
      ...problemIf(spec.deletionPolicy === 'Delete', 'spec.deletionPolicy', neverDestroys),
    ];
  }

  warnOf({ auth }: ClusterSpec): FieldProblem[] {
    const message =
      'With the logins on, etcd refuses every client that has no user. The hub makes one only for its own certificate, and for each EtcdUser.';
    return problemIf(auth?.enabled, 'spec.auth.enabled', message);
  }

  equal({ cluster, published }: HookScope): Promise<string[]> {
    return Promise.resolve(sameJson(published, publicationFor(cluster)) ? [] : ['the endpoints changed']);
  }

  clientAuthority(scope: ClusterScope): Promise<ClientAuthority | undefined> {
    const read = (): Promise<Signer> => readNamedAuthority(scope) as Promise<Signer>;
    return Promise.resolve(scope.cluster.spec.tls?.caSecretRef && borrowedAuthority(scope, read));
  }

  async access(scope: ClusterScope): Promise<EtcdAccess> {
    const { endpoints = [], addressMap, pods, serverName, metrics: given } = scope.cluster.spec.connection ?? {};
    const metrics = given && { port: given.port, tls: given.scheme === 'https' };
    const credentials = await readCredentials(scope);
    if (!pods) return { credentials, direct: { endpoints, addressMap, serverName, metrics } };
    const { namespace = scope.cluster.namespace, selector, port = CLIENT_PORT } = pods;
    const tls = Boolean(credentials.ca ?? credentials.cert ?? serverName);
    return { credentials, pods: { namespace, selector, port, tls, serverName, metrics, trustAdvertisedName: true } };
  }
}

export const provider = new ImportedProvider();
