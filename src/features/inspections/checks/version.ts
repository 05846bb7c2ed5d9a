import {
  advisoriesFor,
  knownFaultOf,
  minorOf,
  OLDEST_MAINTAINED_MINOR,
  recommendedPatchOf,
} from '../../../api/etcd-releases.js';
import { compareVersions, versionsOf } from '../../../api/version.js';
import { idsOf, isFaultyMemberUnseen, ok, type Inspection } from '../inspection.js';

function faultsOf(version: string): string[] {
  const ended = minorOf(version) < OLDEST_MAINTAINED_MINOR ? ['is of a line that gets no more fixes'] : [];
  return [knownFaultOf(version)?.fault ?? [], ended, advisoriesFor(version).map(({ fault }) => fault)].flat();
}

function targetFor(version: string): string | undefined {
  if (minorOf(version) < OLDEST_MAINTAINED_MINOR) return recommendedPatchOf(`3.${OLDEST_MAINTAINED_MINOR}.0`);
  const fixes = advisoriesFor(version).map(({ fixedIn }) => fixedIn);
  return recommendedPatchOf(version) ?? fixes.sort(compareVersions).at(-1);
}

export const version: Inspection = {
  cost: 'free',
  inspect(check) {
    const { name, members } = check;
    const versions = versionsOf(members);
    // Cached, since this inspection runs on every poll and versions seldom change.
    const last = check.recall(() => ({ versions: '', faulty: [] as string[] }));
    if (last.versions !== versions.join())
      Object.assign(last, { versions: versions.join(), faulty: versions.filter((one) => faultsOf(one).length > 0) });
    const { faulty } = last;
    const worst = faulty.find((one) => knownFaultOf(one)?.corrupts) ?? faulty[0];
    if (!worst) {
      const isUnproven = versions.length === 0 || isFaultyMemberUnseen(check, (member) => member.version);
      return isUnproven ? undefined : ok(`The hub knows of no fault in etcd ${versions.join(' or ')}.`);
    }
    const target = targetFor(worst);
    return {
      severity: knownFaultOf(worst)?.corrupts ? 'critical' : 'warning',
      message: `etcd ${worst} ${faultsOf(worst).join(', and ')}.`,
      remedy: check.offers('Upgrade')
        ? `Run "etcdhub upgrade ${name} ${target}".`
        : `Take a backup, and upgrade to ${target} or later, one minor version at a time.`,
      members: idsOf(members.filter((member) => faulty.includes(member.version ?? ''))),
    };
  },
};
