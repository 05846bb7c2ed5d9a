import { compareVersions, versionParts } from './version.js';

interface ReleaseLine {
  /** Every member must run at least this version before any member is given the next minor version. */
  leavesFrom: string;
  /** The patch release that an upgrade stops at on its way through this minor version. */
  stop: string;
}

/** By minor version, from etcd's upgrade guides. etcd may raise a `leavesFrom` again. */
const LINES: Record<number, ReleaseLine> = {
  4: { leavesFrom: '3.4.0', stop: '3.4.45' },
  5: { leavesFrom: '3.5.32', stop: '3.5.37' },
  6: { leavesFrom: '3.6.11', stop: '3.6.18' },
};

export interface KnownFault {
  from: string;
  to: string;
  fault: string;
  /** No new cluster may use this version, and a cluster that runs it is not defragmented. */
  corrupts?: true;
}

/** From etcd's changelog. No cluster is upgraded to a version in these ranges. */
const KNOWN_FAULTS: KnownFault[] = [
  { from: '3.4.0', to: '3.4.21', fault: "is below etcd's minimum for production, 3.4.22" },
  { from: '3.5.0', to: '3.5.2', fault: 'lets members diverge after a crash', corrupts: true },
  { from: '3.5.3', to: '3.5.5', fault: 'lets members diverge after a crash during defragmentation', corrupts: true },
  { from: '3.5.6', to: '3.5.19', fault: 'does not store the promotion of a learner' },
];

/** Faults that are worth a patch release, and no reason to refuse a version. Each is fixed from the versions given. */
const ADVISORIES = [
  { fault: 'can be corrupted when it is defragmented while it catches up', fixedIn: ['3.4.38', '3.5.23', '3.6.5'] },
  { fault: 'can serve stale reads after a pause', fixedIn: ['3.4.42', '3.5.28', '3.6.9'] },
  { fault: "lets a watch see keys beyond its user's permission", fixedIn: ['3.5.33', '3.6.14', '3.7.1'] },
];

/** Earlier minor versions get no more fixes. */
export const OLDEST_MAINTAINED_MINOR = 5;

/** From `minor` on, etcd refuses to start with these flags. */
const REMOVED_FLAGS = [
  { minor: 5, flags: /^--(debug|log-output|log-package-levels|experimental-backend-bbolt-freelist-type)(=|$)/ },
  { minor: 6, flags: /^--(enable-v2|experimental-enable-v2v3|v2-deprecation=not-yet)(=|$)/ },
  { minor: 7, flags: /^--experimental-/ },
];

export function minorOf(version: string | undefined): number {
  return versionParts(version)[1];
}

export function knownFaultOf(version: string | undefined): KnownFault | undefined {
  return KNOWN_FAULTS.find(({ from, to }) => compareVersions(version, from) >= 0 && compareVersions(version, to) <= 0);
}

export function advisoriesFor(version: string): { fault: string; fixedIn: string }[] {
  return ADVISORIES.flatMap(({ fault, fixedIn }) => {
    const fix = fixedIn.find((one) => minorOf(one) === minorOf(version));
    return fix && compareVersions(version, fix) < 0 ? { fault, fixedIn: fix } : [];
  });
}

/** The latest version that an upgrade would stop at. */
export const RECOMMENDED_VERSION = Object.values(LINES).at(-1)?.stop;

/** The patch release of `version`'s minor version that an upgrade would stop at. */
export function recommendedPatchOf(version: string): string | undefined {
  return LINES[minorOf(version)]?.stop;
}

/** Such as "etcd 3.5.1 lets members diverge after a crash. Use 3.5.37." */
export function describeFault(version: string, { fault }: KnownFault): string {
  return `etcd ${version} ${fault}. Use ${recommendedPatchOf(version)}.`;
}

/** The minor version that dropped a flag, if `version` no longer has it. */
export function removalOfFlag(arg: string, version: string | undefined): number | undefined {
  return REMOVED_FLAGS.find(({ minor, flags }) => minorOf(version) >= minor && flags.test(arg))?.minor;
}

/** Why an upgrade could not go on from this version, or `undefined` if it could. */
export function faultInUpgradeStop(version: string): string | undefined {
  const floor = LINES[minorOf(version)]?.leavesFrom;
  if (floor && compareVersions(version, floor) < 0) return `An upgrade leaves this line only from ${floor} or later.`;
  const known = knownFaultOf(version);
  return known && describeFault(version, known);
}

function stopIn(minor: number, via: string[]): string | undefined {
  return via.find((version) => minorOf(version) === minor) ?? LINES[minor]?.stop;
}

/**
 * The versions that every member must run in turn, ending with `to`. Empty when `to` is no later than `from`.
 * Returns `undefined` if the path crosses a minor version that neither this hub nor `via` knows.
 */
export function upgradePath(from: string, to: string, via: string[] = []): string[] | undefined {
  if (compareVersions(to, from) <= 0) return [];
  const stops: (string | undefined)[] = [];
  for (let minor = minorOf(from); minor < minorOf(to); minor += 1) {
    const mayLeave = minor === minorOf(from) && compareVersions(from, LINES[minor]?.leavesFrom) >= 0;
    if (!mayLeave) stops.push(stopIn(minor, via));
  }
  return stops.every((stop) => stop !== undefined) ? [...stops, to] : undefined;
}

/** Like `upgradePath`, but an earlier patch release of the same minor version is one step away, and no way is none. */
export function stopsBetween(from: string, to: string, via: string[]): string[] {
  const isPatchBack = minorOf(to) === minorOf(from) && compareVersions(to, from) < 0;
  return isPatchBack ? [to] : (upgradePath(from, to, via) ?? []);
}

export function describeNoUpgradePath(from: string, to: string): string {
  return `The hub knows no way from ${from} to ${to}. Name a release of each line before 3.${minorOf(to)} in spec.maintenance.upgrade.via.`;
}
