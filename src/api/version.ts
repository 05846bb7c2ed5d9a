import { z } from 'zod';
import type { MemberStatus } from './cluster-status.js';

const VERSION_RULE = 'Must be an etcd 3 version with its patch level, such as 3.6.17';

export const versionSchema = z
  .string(VERSION_RULE)
  .regex(/^v?3\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,3})(-[0-9A-Za-z.-]{1,32})?$/, VERSION_RULE)
  .overwrite((version) => version.replace(/^v/, ''));

export function versionParts(version: string | undefined): [major: number, minor: number, patch: number] {
  const [major = 0, minor = 0, patch = 0] = (version ?? '').split(/[.-]/).map(Number);
  return [major, minor, patch];
}

/** A suffix is ignored: an image's tag may have one that the program in it does not report. */
export function compareVersions(a: string | undefined, b: string | undefined): number {
  const [one, other] = [versionParts(a), versionParts(b)];
  return Math.sign(one[0] - other[0] || one[1] - other[1] || one[2] - other[2] || 0);
}

/** The distinct versions that the members report, oldest first. */
export function versionsOf(members: MemberStatus[]): string[] {
  return [...new Set(members.flatMap(({ version }) => version ?? []))].sort(compareVersions);
}

/** A message if some member runs another version than `wanted`, and otherwise `undefined`. */
export function versionGap(wanted: string | undefined, members: MemberStatus[]): string | undefined {
  const versions = versionsOf(members);
  if (!wanted || versions.every((version) => compareVersions(version, wanted) === 0)) return undefined;
  return `The members run ${versions.join(' and ')}, and the spec asks for ${wanted}`;
}
