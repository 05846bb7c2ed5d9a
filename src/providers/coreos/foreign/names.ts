export const COREOS_API_GROUP = 'etcd.database.coreos.com';
export const COREOS_CLUSTER = {
  apiVersion: `${COREOS_API_GROUP}/v1beta2`,
  kind: 'EtcdCluster',
  plural: 'etcdclusters',
};
/** The fields that have the same name and meaning in the operator's `pod` and in the hub's. */
export const SAME_POD_FIELDS = [
  'resources',
  'affinity',
  'tolerations',
  'nodeSelector',
  'labels',
  'annotations',
  'securityContext',
  'priorityClassName',
];
/** The name of each object of an operator that the hub installs. */
export const OPERATOR_NAME = 'etcd-operator';
/** The keys under which the operator reads its client certificate. */
export const OPERATOR_KEYS = { ca: 'etcd-client-ca.crt', cert: 'etcd-client.crt', key: 'etcd-client.key' };
