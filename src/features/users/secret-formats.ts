import type { Labels } from '../../api/metadata.js';
import type { DeliveryTarget, UserCredentials } from '../../api/user.js';
import type { Delegation } from '../../core/contract/client-authority.js';

/** One Secret of a target. A value that is `undefined` does not apply to the user. */
export interface SecretLayout {
  name: string;
  type: string;
  labels?: Labels;
  values(credentials: UserCredentials, delegation?: Delegation): Record<string, string | undefined>;
}

const API_SERVER_CLIENT = '-apiserver-etcd-client';

function plain(name: string): SecretLayout[] {
  return [{ name, type: 'Opaque', values: (all) => ({ ...all, endpoints: all.endpoints.join() }) }];
}

/** Cluster API finds both Secrets by its Cluster's name and label, and wants the CA under `tls.crt`. */
function clusterApi(given: string): SecretLayout[] {
  const cluster = given.endsWith(API_SERVER_CLIENT) ? given.slice(0, -API_SERVER_CLIENT.length) : given;
  const common = { type: 'cluster.x-k8s.io/secret', labels: { 'cluster.x-k8s.io/cluster-name': cluster } };
  return [
    { ...common, name: `${cluster}-etcd`, values: (all) => ({ 'tls.crt': all['ca.crt'] }) },
    {
      ...common,
      name: cluster + API_SERVER_CLIENT,
      values: (all) => ({ 'tls.crt': all['tls.crt'], 'tls.key': all['tls.key'], endpoints: all.endpoints.join() }),
    },
  ];
}

function cilium(name: string): SecretLayout[] {
  const values: SecretLayout['values'] = (all) => ({
    'etcd-client-ca.crt': all['ca.crt'],
    'etcd-client.crt': all['tls.crt'],
    'etcd-client.key': all['tls.key'],
    endpoints: all.endpoints.join(),
  });
  return [{ name, type: 'Opaque', values }];
}

/** Kamaji signs its tenants' certificates with the first CA in the file, and trusts them all. */
function kamaji(name: string): SecretLayout[] {
  const values: SecretLayout['values'] = (all, delegation) => ({
    'ca.crt': [delegation?.authority.cert, all['ca.crt']].join(''),
    'ca.key': delegation?.authority.key,
    'tls.crt': delegation?.client.cert,
    'tls.key': delegation?.client.key,
    endpoints: all.endpoints.map((url) => url.replace(/^https?:\/\/|\/$/g, '')).join(),
  });
  return [{ name, type: 'Opaque', values }];
}

const LAYOUTS = { Default: plain, ClusterAPI: clusterApi, Cilium: cilium, Kamaji: kamaji };

export function layoutsOf(user: string, { format, secretName }: DeliveryTarget): SecretLayout[] {
  return LAYOUTS[format](secretName ?? (format === 'Cilium' ? 'cilium-etcd-secrets' : `${user}-etcd`));
}
