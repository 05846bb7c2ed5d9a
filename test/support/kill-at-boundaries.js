// Loaded into a hub with --import. It kills the hub just after a write to Kubernetes, etcd or its own records.
// Each such boundary is noted in CHAOS_FILE, and kills only once, so that the next hub gets further.
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { ClusterVault } from '../../dist/src/core/access/cluster-vault.store.js';
import { PlacementStore } from '../../dist/src/core/inventory/clusters/placement.store.js';
import { MemberClient } from '../../dist/src/clients/etcd/member-client.js';
import { changesCluster } from '../../dist/src/clients/etcd/protocol.js';
import { KubeClient } from '../../dist/src/clients/kube/client.js';
import { MARK_ANNOTATION } from '../../dist/src/clients/kube/objects.js';
import { OperationStore } from '../../dist/src/core/operations/operation.store.js';
import { PeerStore } from '../../dist/src/core/inventory/clusters/peer.store.js';

const { CHAOS_FILE: file, CHAOS_SEED: seed, CHAOS_SHARE: share } = process.env;

const digest = (value) => createHash('sha256').update(JSON.stringify(value)).digest();

function pass(name, content) {
  const [armed, ...passed] = readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  // A restarted hub raises the mark again as its chain begins and as it ends. So between two other boundaries only two
  // marks count, or the hub would be killed for ever.
  const mark = content?.metadata?.annotations?.[MARK_ANNOTATION]?.split('/')[1];
  const isMark = mark !== undefined && Object.keys(content).length === 1;
  const identity = isMark ? [passed.filter((earlier) => !earlier.isMark).length, mark % 2] : content;
  const key = digest([name, identity]).toString('hex');
  if (!armed || passed.some((earlier) => earlier.key === key)) return;
  const nth = passed.filter((earlier) => earlier.name === name).length;
  // Every scenario is killed at least once.
  const kills =
    passed.length === 2 ||
    new RegExp(armed.always ?? '^$').test(name) ||
    digest([seed, armed.scenario, name, nth]).readUInt32BE() < Number(armed.share ?? share) * 2 ** 32;
  appendFileSync(file, `${JSON.stringify({ name, key, kills, isMark })}\n`);
  if (kills) process.kill(process.pid, 'SIGKILL');
}

/** `boundaryOf` gives a name and what tells two calls of that name apart, or a falsy value if nothing changes. */
function watch({ prototype }, method, boundaryOf) {
  const original = prototype[method];
  prototype[method] = async function (...args) {
    const result = await original.apply(this, args);
    const boundary = boundaryOf.apply(this, args);
    if (boundary) pass(...boundary);
    return result;
  };
}

watch(KubeClient, 'request', (path, { method = 'GET', body } = {}) =>
  method === 'GET' ? undefined : [`${method} ${path.split('/').slice(-2).join('/')}`, body],
);
watch(MemberClient, 'call', function (name, request) {
  // Each trial lease has a new ID, so revoking one would kill the hub for ever.
  return name !== 'Lease/LeaseRevoke' && changesCluster(name, request) && [`${name} on ${this.target.label}`, request];
});
watch(ClusterVault, 'write', (name, value) => [`key ${name}`, value]);
watch(PlacementStore, 'save', (_cluster, { id: _id, ...other }) => [`other placement ${other.role}`, other]);
watch(PlacementStore, 'remove', (_cluster, { role }) => [`other placement ${role} removed`]);
watch(PlacementStore, 'updateOldSide', (_cluster, { phase, isReadLive, claims, backup }) => [
  `old side ${phase}`,
  [isReadLive, claims, backup],
]);
watch(PlacementStore, 'makeHome', (_cluster, { spec }) => [`placement ${spec.context}`, spec]);
watch(PeerStore, 'add', (_cluster, peers) => peers[0] && [`peer ${peers[0].name} added`]);
watch(PeerStore, 'update', (_cluster, peer, changes, reason) => [`peer ${peer.name} ${reason}`, changes]);
watch(OperationStore, 'instruct', ({ type }, _cluster, orders, manager) => !manager && [`${type} instructs`, orders]);
watch(OperationStore, 'save', ({ type, steps, outcome }) => [
  `${type} saved`,
  [outcome, steps.map(({ phase, memo }) => [phase, Object.keys(memo).sort()])],
]);
watch(PlacementStore, 'turnSpread', (_cluster, { spec }) => [`placement ${spec.context}`]);
