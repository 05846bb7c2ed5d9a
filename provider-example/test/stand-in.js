/** pocket-operator does not exist, so this stand-in makes what it would for one member: a claim and a real etcd pod. */
export async function standInForOperator(site, namespace) {
  const kubectl = (args, input) => site.kubectl(['--namespace', namespace, ...args], input);
  await kubectl(['wait', '--for=create', '--timeout=90s', 'pockets.pocket.example.com/db']);
  const { apiVersion, kind, metadata, spec } = JSON.parse(await kubectl(['get', 'pocket/db', '--output=json']));
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  const shared = { apiVersion: 'v1', metadata: { name: 'db-0', labels: { pocket: 'db' }, ownerReferences } };
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: spec.disk } } };
  const etcd = {
    name: 'etcd',
    image: `quay.io/coreos/etcd:v${spec.release}`,
    command: ['etcd', '--data-dir=/data/etcd'],
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
  };
  const pod = { containers: [etcd], volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'db-0' } }] };
  const items = [
    { ...shared, kind: 'PersistentVolumeClaim', spec: claim },
    { ...shared, kind: 'Pod', spec: pod },
  ];
  await kubectl(['apply', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
}
