import type { V1PolicyRule } from '@kubernetes/client-node';
import { sameJson } from '../../lib/json.js';
import { pause } from '../../lib/time.js';
import { KubeClient } from './client.js';
import { hasStatus } from './errors.js';
import type { Kubeconfig, KubeconfigCluster } from './kubeconfig.js';
import {
  builtInKind,
  describeObject,
  NAMESPACE,
  RBAC_GROUP,
  SECRET,
  SERVICE_ACCOUNT,
  type Kind,
  type KubeObject,
  type ObjectReference,
} from './objects.js';
import { desired, type Desired } from './owned-objects.js';

/** Not the hub's own namespace, so that uninstalling a hub which runs there takes no credentials with it. */
export const ACCOUNT_NAMESPACE = 'etcdhub-access';
const ACCOUNT_LABEL = 'etcdhub.dev/account';
const WAIT_TIMEOUT_MS = 20_000;
const POLL_MS = 200;

type Binding = KubeObject & { roleRef: object; subjects: object[] };

const CLUSTER_ROLE: Kind<KubeObject & { rules: V1PolicyRule[] }> = builtInKind(`${RBAC_GROUP}/v1`, 'ClusterRole');
const CLUSTER_ROLE_BINDING: Kind<Binding> = builtInKind(`${RBAC_GROUP}/v1`, 'ClusterRoleBinding');

/** A ServiceAccount for the hub, with its rights in every namespace. */
export interface HubAccount {
  name: string;
  rules: V1PolicyRule[];
}

/** The account would take over an object that someone else made. */
export class ForeignObjectError extends Error {}

export class TokenRefused extends Error {
  constructor(readonly server: string) {
    super(`${server} did not accept the account's token within ${WAIT_TIMEOUT_MS / 1000}s`);
  }
}

type Report = (line: string) => void;

function tokenSecretOf(name: string): ObjectReference {
  return { namespace: ACCOUNT_NAMESPACE, name: `${name}-token` };
}

/** The account's objects, in order of creation. The token is a Secret's, since a TokenRequest's would expire. */
export function accountObjects({ name, rules }: HubAccount): Desired[] {
  const labels = { [ACCOUNT_LABEL]: name };
  const account = { name, namespace: ACCOUNT_NAMESPACE };
  const role = { name: `${ACCOUNT_NAMESPACE}:${name}`, labels };
  return [
    desired(NAMESPACE, { metadata: { name: ACCOUNT_NAMESPACE } }),
    desired(SERVICE_ACCOUNT, { metadata: { ...account, labels } }),
    desired(CLUSTER_ROLE, { metadata: role, rules }),
    desired(CLUSTER_ROLE_BINDING, {
      metadata: role,
      roleRef: { apiGroup: RBAC_GROUP, kind: CLUSTER_ROLE.kind, name: role.name },
      subjects: [{ kind: SERVICE_ACCOUNT.kind, ...account }],
    }),
    desired(SECRET, {
      metadata: { ...tokenSecretOf(name), labels, annotations: { 'kubernetes.io/service-account.name': name } },
      type: 'kubernetes.io/service-account-token',
    }),
  ];
}

/** Writes only what differs, so that reading is enough where someone else has applied the manifests. Resolves to what it made. */
async function ensureAll(client: KubeClient, objects: Desired[], report: Report): Promise<Desired[]> {
  const found = await Promise.all(objects.map(({ kind, object }) => client.get(kind, object.metadata)));
  for (const [index, { kind, object }] of objects.entries()) {
    const live = found[index];
    if (live && live.metadata.labels?.[ACCOUNT_LABEL] !== object.metadata.labels?.[ACCOUNT_LABEL])
      throw new ForeignObjectError(`${describeObject(kind, object.metadata)} exists, and was not made by etcdhub`);
  }
  for (const [index, { kind, object }] of objects.entries()) {
    const live = found[index];
    const isCurrent = live && sameJson(live, { ...live, ...object, metadata: live.metadata });
    if (!isCurrent) await client.apply(kind, object);
    report(`${describeObject(kind, object.metadata)} ${isCurrent ? 'unchanged' : live ? 'updated' : 'created'}`);
  }
  return objects.filter((_, index) => !found[index]);
}

/** A token that never expires must not stay behind unused. The namespace may have other accounts by now. */
async function takeBack(client: KubeClient, made: Desired[], report: Report): Promise<void> {
  for (const { kind, object } of made.filter((one) => one.kind !== NAMESPACE).toReversed()) {
    await client.delete(kind, object);
    report(`${describeObject(kind, object.metadata)} removed again`);
  }
}

async function waitFor<T>(check: () => Promise<T | undefined>, otherwise: Error): Promise<T> {
  for (const endsAt = Date.now() + WAIT_TIMEOUT_MS; Date.now() < endsAt; await pause(POLL_MS)) {
    const found = await check();
    if (found) return found;
  }
  throw otherwise;
}

async function withClient<T>(kubeconfig: Kubeconfig, work: (client: KubeClient) => Promise<T>): Promise<T> {
  const client = new KubeClient(kubeconfig, 4);
  try {
    // A credential plugin may take longer than a call.
    await client.transport.credentials();
    return await work(client);
  } finally {
    client.close();
  }
}

/** A new binding takes a moment to apply, and a gateway before the API server may never accept the token. */
function proveAccess(client: KubeClient, server: string): Promise<unknown> {
  const check = (): Promise<unknown> =>
    client.get(NAMESPACE, { name: 'kube-system' }).catch((error: unknown) => {
      if (!hasStatus(error, 401) && !hasStatus(error, 403)) throw error;
    });
  return waitFor(check, new TokenRefused(server));
}

/** Where the server is, without a proxy's login or a plugin's settings, which are the person's own. */
function withoutPersonalSettings(cluster: KubeconfigCluster): KubeconfigCluster {
  const { server, 'proxy-url': proxy } = cluster;
  return {
    server,
    'certificate-authority-data': cluster['certificate-authority-data'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'tls-server-name': cluster['tls-server-name'],
    'proxy-url': proxy ? Object.assign(new URL(proxy), { username: '', password: '' }).href : undefined,
  };
}

/**
 * Makes or repairs the account with a person's kubeconfig (files embedded). Returns the account's kubeconfig, which
 * leads to `cluster`.
 */
export function provideAccount(
  personal: Kubeconfig,
  cluster: KubeconfigCluster,
  account: HubAccount,
  report: Report,
): Promise<Kubeconfig> {
  return withClient(personal, async (client) => {
    const made = await ensureAll(client, accountObjects(account), report);
    try {
      const check = async (): Promise<string | undefined> =>
        (await client.get(SECRET, tokenSecretOf(account.name)))?.data?.token;
      const encoded = await waitFor(
        check,
        new Error("Kubernetes' token controller did not fill in the Secret in time"),
      );
      const user = { token: Buffer.from(encoded, 'base64').toString() };
      await withClient({ ...personal, cluster, user }, (own) => proveAccess(own, cluster.server));
      return { contextName: account.name, cluster: withoutPersonalSettings(cluster), user };
    } catch (error) {
      await takeBack(client, made, report);
      throw error;
    }
  });
}
