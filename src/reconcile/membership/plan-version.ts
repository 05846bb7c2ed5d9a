import { blocked, wait } from '../../providers/hook-result.js';
import { minorOf } from '../../resources/etcd-releases.js';
import type { Course } from './course.js';
import { isUp, type Finish, type Seat, type Step } from './steps.js';

/** Once every member runs a version, etcd moves its storage on, and there is no way back. */
export function planSettling({ settledVersion, begunVersion }: Course, seats: Seat[]): Step | undefined {
  const version = seats[0]?.peer.spec.version;
  const runsIt = (seat: Seat): boolean => isUp(seat) && seat.peer.spec.version === version && !seat.peer.pod?.outdated;
  const isNews = version !== settledVersion || begunVersion !== undefined;
  return version && isNews && seats.every(runsIt) ? { action: 'RecordVersion', version } : undefined;
}

/** A member goes back a minor version only while another holds the cluster there, and is going to stay. */
export function wouldDowngrade({ peer, member }: Seat, version: string | undefined, seats: Seat[]): boolean {
  const minor = minorOf(version);
  const holdsBack = (other: Seat): boolean =>
    other.peer !== peer &&
    other.member?.version !== undefined &&
    Math.max(minorOf(other.member.version), minorOf(other.peer.spec.version)) <= minor;
  return minorOf(member?.version) > minor && !seats.some(holdsBack);
}

/** What keeps healthy members from the spec's version, if anything does. */
export function holdForVersion({ spec, settledVersion, nextVersion, way }: Course, seats: Seat[]): Finish | undefined {
  if (way === 'AwaitsBackup') {
    const state = `The members are to go from ${settledVersion} to ${spec.version}, after a backup`;
    const message = `${state}. If the upgrade was cancelled, run etcdhub upgrade, or set spec.version back`;
    return { action: 'Finish', holdup: wait('UpgradePending', message), wanted: { type: 'Upgrade' } };
  }
  const ahead = seats.find((seat) => wouldDowngrade(seat, nextVersion, seats));
  if (way === 'Open' && !ahead) return undefined;
  const running = ahead?.member?.version ?? settledVersion;
  const message = `Every member has run ${running}, and cannot go from there to ${spec.version}. Set spec.version to ${running}`;
  return { action: 'Finish', holdup: blocked('DowngradeRefused', message) };
}
