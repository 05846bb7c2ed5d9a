import type { ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName } from '../../../api/metadata.js';
import { Refusal, refuse, type FieldProblem } from '../../../lib/errors.js';
import { changedPaths, mergePatch, patchBetween } from '../../../lib/json.js';
import { listOf } from '../../../lib/words.js';
import type { ClusterProvider, Declaration } from '../../contract/provider.js';
import { admitClusterSpec } from './admission.js';
import type { ClusterRecord } from './cluster.entity.js';

const PLACEMENT_FIELDS = ['provider', 'context', 'targetNamespace'] as const;
const MOVE_FLAGS = { provider: '--to-provider', context: '--to-context', targetNamespace: '--to-namespace' };
/**
 * The fields that may be edited while the manifest names another namespace than the cluster runs in. The editor's reach
 * into the running namespace is unchecked.
 */
const HARMLESS = /^(deletionPolicy|finalBackup|paused|maintenance|inspections|size|auth)($|\.)/;

type Stored = Pick<ClusterRecord, 'namespace' | 'name' | 'spec' | 'declaredSpec'>;

export function declaredSpecOf({ declaredSpec, spec }: Stored): ClusterSpec {
  return declaredSpec ?? spec;
}

function catchUpAdvice(running: ClusterSpec): string {
  const fields = PLACEMENT_FIELDS.map((field) => `${field}: ${running[field]}`);
  return `The cluster has been moved. First make the spec say so (${listOf(fields)}): see status.runningSpec.`;
}

/** A manifest that names the former provider is still held to that provider's rules. Throws a refusal. */
export function admitAsDeclared(stored: Stored, provider: ClusterProvider, declaration: Declaration): ClusterSpec {
  try {
    return admitClusterSpec(provider, declaration);
  } catch (error) {
    if (!(error instanceof Refusal) || provider.type === stored.spec.provider) throw error;
    const advice = catchUpAdvice(stored.spec);
    throw refuse(
      error.code,
      error.problems.map((problem) => ({ ...problem, message: `${problem.message} ${advice}` })),
    );
  }
}

/** The placement fields say where a cluster starts. An edit may only set them to where it runs. Throws a refusal. */
export function checkPlacementKept(stored: Stored, next: ClusterSpec): void {
  const allowed = [stored.spec, declaredSpecOf(stored)];
  const edited = PLACEMENT_FIELDS.filter((field) => allowed.every((spec) => spec[field] !== next[field]));
  // Another provider may default the other fields differently, so reporting those would only confuse.
  const problems = (edited.includes('provider') ? ['provider' as const] : edited).map((field): FieldProblem => {
    const command = `etcdhub move ${qualifiedName(stored)} ${MOVE_FLAGS[field]} ${next[field] ?? 'NAME'}`;
    const remedy =
      field === 'context' && stored.spec.spread
        ? `To take every member to ${next.context}, make that the one entry of spec.spread`
        : `To move the cluster, run ${command}${field === 'context' ? '. If its context is lost, see etcdhub failover' : ''}`;
    const message = `Cannot be changed by an edit: it is ${stored.spec[field] ?? 'unset'}. ${remedy}.`;
    return { path: `spec.${field}`, message };
  });
  if (problems.length > 0) throw refuse('Invalid', problems);
}

/**
 * The spec that a moved cluster is to run after an edit. Only the edit is carried over, so an unchanged manifest
 * undoes nothing. A manifest that is changed to name the new placement applies in full again. Throws a refusal.
 */
export function specAfterEdit(stored: Stored, next: ClusterSpec): ClusterSpec {
  const { spec: running, declaredSpec: declared } = stored;
  const matches = (spec: ClusterSpec): boolean => PLACEMENT_FIELDS.every((field) => spec[field] === running[field]);
  if (!declared || (matches(next) && !matches(declared))) return next;
  const risky = changedPaths(declared, next).filter((path) => !HARMLESS.test(path));
  if (next.targetNamespace !== running.targetNamespace && risky.length > 0) {
    const message = catchUpAdvice(running);
    throw refuse(
      'Invalid',
      risky.map((path) => ({ path: `spec.${path}`, message })),
    );
  }
  const merged = mergePatch(running, patchBetween(declared, next)) as ClusterSpec;
  // A failover takes both fields out of what runs, and they must come back together.
  return { ...merged, peerNetwork: merged.spread && next.peerNetwork };
}

/** Warns of unedited fields that a move had set, and that a manifest reverts once it names the new placement. */
export function warnOfSettingBack(stored: Stored, declared: ClusterSpec, running: ClusterSpec): FieldProblem[] {
  const edited = changedPaths(declaredSpecOf(stored), declared);
  const isEdited = (path: string): boolean =>
    edited.some((one) => `${path}.`.startsWith(`${one}.`) || one.startsWith(`${path}.`));
  return changedPaths(stored.spec, running)
    .filter((path) => !isEdited(path))
    .map((path) => ({
      path: `spec.${path}`,
      message: 'The move had set this to something else, and this changes it.',
    }));
}
