import type { MemberStatus } from './cluster-status.js';

export function versionParts(version: string | undefined): [major: number, minor: number, patch: number] {
  const [major = 0, minor = 0, patch = 0] = (version ?? '').split(/[.-]/).map(Number);
  return [major, minor, patch];
}

/** A suffix is ignored: an image's tag may have one that the program in it does not report. */
export function compareVersions(a: string | undefined, b: string | undefined): number {
  const others = versionParts(b);
  return Math.sign(
    versionParts(a)
      .map((part, index) => part - (others[index] ?? 0))
      .find(Boolean) ?? 0,
  );
}

/** What the members that answered run, oldest first. */
export function versionsOf(members: MemberStatus[]): string[] {
  return [...new Set(members.flatMap(({ version }) => version ?? []))].sort(compareVersions);
}

/** Says so when a member is seen to run another version than was asked for. */
export function versionGap(wanted: string | undefined, members: MemberStatus[]): string | undefined {
  const versions = versionsOf(members);
  if (!wanted || versions.every((version) => compareVersions(version, wanted) === 0)) return undefined;
  return `The members run ${versions.join(' and ')}, and the spec asks for ${wanted}`;
}
