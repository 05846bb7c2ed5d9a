import { minorOf } from '../../../api/etcd-releases.js';
import { blocked, wait } from '../../../core/contract/hook-result.js';
import { isUp, type FinishStep, type PeerWithMember, type Step } from './steps.js';
import type { UpgradePath } from './upgrade-path.js';

/** Once every member runs a version, etcd moves its storage on, and there is no way back. */
export function planSettling({ settledVersion, begunVersion }: UpgradePath, pairs: PeerWithMember[]): Step | undefined {
  const version = pairs[0]?.peer.spec.version;
  const runsIt = (pair: PeerWithMember): boolean =>
    isUp(pair) && pair.peer.spec.version === version && !pair.peer.pod?.outdated;
  const isNews = version !== settledVersion || begunVersion !== undefined;
  return version && isNews && pairs.every(runsIt) ? { action: 'RecordVersion', version } : undefined;
}

/** A member goes back a minor version only while another member runs that older version, and is to stay on it. */
export function wouldDowngrade(
  { peer, member }: PeerWithMember,
  version: string | undefined,
  pairs: PeerWithMember[],
): boolean {
  const minor = minorOf(version);
  const holdsBack = (other: PeerWithMember): boolean =>
    other.peer !== peer &&
    other.member?.version !== undefined &&
    Math.max(minorOf(other.member.version), minorOf(other.peer.spec.version)) <= minor;
  return minorOf(member?.version) > minor && !pairs.some(holdsBack);
}

/** What keeps healthy members from the spec's version, if anything does. */
export function waitForVersion(
  { spec, settledVersion, nextVersion, way }: UpgradePath,
  pairs: PeerWithMember[],
): FinishStep | undefined {
  if (way === 'AwaitsBackup') {
    const state = `The members are to go from ${settledVersion} to ${spec.version}, after a backup`;
    const message = `${state}. If the upgrade was cancelled, run etcdhub upgrade, or set spec.version back`;
    return { action: 'Finish', requeue: wait('UpgradePending', message), wanted: { type: 'Upgrade' } };
  }
  const ahead = pairs.find((pair) => wouldDowngrade(pair, nextVersion, pairs));
  if (way === 'Open' && !ahead) return undefined;
  const running = ahead?.member?.version ?? settledVersion;
  const message = `Every member has run ${running}, and cannot go from there to ${spec.version}. Set spec.version to ${running}`;
  return { action: 'Finish', requeue: blocked('DowngradeRefused', message) };
}
