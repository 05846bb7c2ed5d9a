import type { ClusterSpec } from '../../../api/cluster.js';
import { minorOf, removalOfFlag, upgradePath } from '../../../api/etcd-releases.js';
import { atVersion } from '../../../api/image.js';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { compareVersions } from '../../../api/version.js';
import type { MemberProgress } from '../../../core/contract/member-progress.js';
import type { Peer } from '../../../core/contract/peer.js';

/** The members' next version. The spec may ask for a version that is several upgrades away. */
export interface UpgradePath extends Pick<MemberProgress, 'settledVersion' | 'begunVersion'> {
  spec: ClusterSpec;
  nextVersion: string;
  /** Whether members may take `nextVersion`. An upgrade is `Open` only while an operation with a backup clears it. */
  way: 'Open' | 'AwaitsBackup' | 'Closed';
}

/** The voter with the lowest version, which any new peer can run. */
function lowestOf(peers: Peer[]): Peer | undefined {
  const voters = peers.filter(({ state }) => state === 'Joined' || state === 'Leaving');
  return voters.toSorted((a, b) => compareVersions(a.spec.version, b.spec.version))[0];
}

export function upgradePathOf(
  spec: ClusterSpec,
  peers: Peer[],
  progress: MemberProgress = {},
  clearedVersion?: string,
): UpgradePath {
  const { settledVersion = lowestOf(peers)?.spec.version, begunVersion } = progress;
  const { version: wanted = '' } = spec;
  const known = { spec, settledVersion, begunVersion };
  if (!settledVersion || compareVersions(wanted, settledVersion) === 0)
    return { ...known, nextVersion: wanted, way: 'Open' };
  const [nextVersion] = upgradePath(settledVersion, wanted, maintenancePolicyOf(spec).upgradeVia) ?? [];
  if (!nextVersion) return { ...known, nextVersion: settledVersion, way: 'Closed' };
  return { ...known, nextVersion, way: nextVersion === clearedVersion ? 'Open' : 'AwaitsBackup' };
}

/** The spec's flags are written for its own minor version, so on the way there a peer keeps its own flags. */
function specAtNextVersion({ spec, nextVersion: version }: UpgradePath, peer: Peer | undefined): ClusterSpec {
  const next = atVersion(spec, version);
  if (!peer || minorOf(version) === minorOf(spec.version)) return next;
  return { ...next, args: peer.spec.args?.filter((arg) => !removalOfFlag(arg, version)) };
}

/** The spec that a peer is to run. A `failed` peer may need the rest of the spec before its version can move. */
export function specFor(path: UpgradePath, peer: Peer, peers: Peer[], failed: boolean): ClusterSpec {
  const { spec, nextVersion, way, begunVersion, settledVersion } = path;
  if (way === 'Open') return failed ? atVersion(spec, nextVersion) : specAtNextVersion(path, peer);
  if (!failed) return peer.spec;
  // The backup for this minor version was taken before the first member was given it.
  const covered = way === 'Closed' || (begunVersion !== undefined && minorOf(begunVersion) === minorOf(nextVersion));
  const others = peers.filter(({ ordinal }) => ordinal !== peer.ordinal);
  const version = covered ? nextVersion : (lowestOf(others)?.spec.version ?? settledVersion);
  return atVersion(
    spec,
    version,
    peers.map((one) => one.spec),
  );
}

/** A new peer never starts an upgrade, and gets no flags that were written for another version. */
export function specForNewPeer(path: UpgradePath, peers: Peer[]): ClusterSpec {
  const { spec, nextVersion, way } = path;
  const model = lowestOf(peers);
  if (!model || (way === 'Open' && compareVersions(model.spec.version, nextVersion) === 0))
    return specAtNextVersion(path, model);
  return { ...model.spec, storage: spec.storage };
}
