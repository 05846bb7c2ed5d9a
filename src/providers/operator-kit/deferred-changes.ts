import type { ClusterSpec } from '../../api/cluster.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { changedPaths, sameJson } from '../../lib/json.js';
import { listOf } from '../../lib/words.js';
import { fetchClaims, fetchPods, type DeferralRule, type OperatorDescriptor } from './operator.js';

const OLDER_SPECS = 'older-specs';

/** A spec that members still run, although the operator's resource has a later one. */
interface OlderSpec {
  spec: ClusterSpec;
  /** The UIDs of those members' pods or claims, if a new one gets the later spec. `undefined` means every member runs `spec`. */
  pods?: string[];
}

function pathsBetween({ fields }: DeferralRule, older: ClusterSpec, next: ClusterSpec): string[] {
  // A mapping that is new would otherwise be named as a whole, and hide which of its fields are meant.
  const withMappings = (spec: ClusterSpec): object => ({
    ...spec,
    pod: spec.pod ?? {},
    providerOptions: spec.providerOptions ?? {},
  });
  return changedPaths(withMappings(older), withMappings(next), ['spec']).filter((path) => fields.test(path));
}

/** The spec that members on `older` run once the declared spec has gone from `previous` to `next`. */
function carriedOver(
  deferral: DeferralRule,
  older: ClusterSpec,
  previous: ClusterSpec,
  next: ClusterSpec,
): ClusterSpec {
  if (deferral.until === 'Resize' && previous.size !== next.size) return next;
  return deferral.upgradeSetsImage && previous.version !== next.version ? { ...older, image: next.image } : older;
}

/** The fields of an edit that will not reach the running members. */
export function deferredBy({ deferral }: OperatorDescriptor, previous: ClusterSpec, next: ClusterSpec): string[] {
  return deferral ? pathsBetween(deferral, carriedOver(deferral, previous, previous, next), next) : [];
}

async function readOlderSpecs(scope: ClusterScope): Promise<OlderSpec[]> {
  return (await scope.vault.read<OlderSpec[]>(OLDER_SPECS)) ?? [];
}

async function memberUids(operator: OperatorDescriptor, scope: ClusterScope): Promise<string[]> {
  const fetchMembers = operator.deferral?.until === 'NewMember' ? fetchClaims : fetchPods;
  return (await fetchMembers(operator, scope)).flatMap(({ metadata }) => metadata.uid ?? []);
}

async function stillRunning(operator: OperatorDescriptor, scope: ClusterScope): Promise<OlderSpec[]> {
  const stored = await readOlderSpecs(scope);
  const live = stored.some(({ pods }) => pods) ? await memberUids(operator, scope) : [];
  return stored.filter(({ pods }) => pods?.some((uid) => live.includes(uid)) ?? true);
}

/** The fields in which some member does not run what the spec says. */
export async function deferredFields(operator: OperatorDescriptor, scope: ClusterScope): Promise<string[]> {
  const { deferral } = operator;
  if (!deferral) return [];
  const older = await stillRunning(operator, scope);
  return [...new Set(older.flatMap(({ spec }) => pathsBetween(deferral, spec, scope.cluster.spec)))];
}

/** Stores what the members run, before the operator's resource ceases to say so. It may run twice. */
export async function noteRunningSpecs(
  operator: OperatorDescriptor,
  scope: ClusterScope,
  previous: ClusterSpec,
): Promise<void> {
  const { deferral } = operator;
  if (!deferral) return;
  const next = scope.cluster.spec;
  const older = await stillRunning(operator, scope);
  if (deferredBy(operator, previous, next).length > 0) {
    if (deferral.until === 'NewPod' || deferral.until === 'NewMember') {
      const listed = older.flatMap(({ pods = [] }) => pods);
      const pods = (await memberUids(operator, scope)).filter((uid) => !listed.includes(uid));
      if (pods.length > 0) older.push({ spec: previous, pods });
    } else if (older.length === 0) older.push({ spec: previous });
  }
  const kept = older.map((one) => ({ ...one, spec: carriedOver(deferral, one.spec, previous, next) }));
  if (!sameJson(kept, await readOlderSpecs(scope))) await scope.vault.write(OLDER_SPECS, kept);
}

/** Clears the older specs, for a resource that is made anew: its members all start on the current spec. */
export async function forgetRunningSpecs(scope: ClusterScope): Promise<void> {
  if ((await readOlderSpecs(scope)).length > 0) await scope.vault.write(OLDER_SPECS, []);
}

export function describeDeferral({ deferral }: OperatorDescriptor, paths: string[]): string {
  return `The running members keep their old ${listOf(paths)}. ${deferral?.remark}`;
}
