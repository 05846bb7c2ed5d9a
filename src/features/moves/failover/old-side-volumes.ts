import { POD, VOLUME_CLAIM, type ObjectReference, type Pod, type VolumeClaim } from '../../../clients/kube/objects.js';
import { RETAINED_ANNOTATION, SET_ASIDE_LABEL } from '../../../clients/kube/owned-objects.js';
import { describePodFailure, describePodState, isPodRunning } from '../../../clients/kube/pods.js';
import { readDatabase, readerOf, readerPod } from '../../../clients/kube/volume-reader.js';
import { SnapshotVerifier } from '../../../clients/snapshots/snapshot-verifier.js';
import type { ClusterScope, HookScope } from '../../../core/contract/scope.js';
import type { OldSidePlacement } from '../../../core/inventory/clusters/placement.js';
import { messageOf } from '../../../lib/errors.js';
import { drain } from '../../../lib/streams.js';
import { shortName } from '../../../lib/words.js';
import type { DatabaseFile } from '../../backups/index.js';

/** A volume on a node that stays dead must not keep the others from being compared. */
const READER_PATIENCE_MS = 300_000;

export function claimsOf({ spec, claims = [] }: OldSidePlacement): ObjectReference[] {
  return claims.map((name) => ({ namespace: spec.targetNamespace, name }));
}

export function isSetAside({ metadata }: VolumeClaim): boolean {
  return metadata.labels?.[SET_ASIDE_LABEL] !== undefined;
}

/** Takes away all that would let a hub start a cluster on the claim. */
export async function setAside({ objects }: ClusterScope, claim: VolumeClaim): Promise<void> {
  const { name, labels = {} } = claim.metadata;
  const ofMember = Object.keys(labels).filter((key) => key.startsWith('etcdhub.dev/') && !(key in objects.ownerLabels));
  const mark = labels[SET_ASIDE_LABEL] ?? shortName(name.replace(/-data$/, ''), 63);
  await objects.patchMetadata(VOLUME_CLAIM, claim, {
    labels: { ...Object.fromEntries(ofMember.map((key) => [key, null])), [SET_ASIDE_LABEL]: mark },
    annotations: { [RETAINED_ANNOTATION]: null },
  });
}

export async function removeReaders({ objects }: ClusterScope, side: OldSidePlacement): Promise<void> {
  await Promise.all(claimsOf(side).map((claim) => objects.remove(POD, readerOf(claim))));
}

function isStarting(pod: Pod): boolean {
  const isLate = Date.now() > Date.parse(pod.metadata.creationTimestamp ?? '') + READER_PATIENCE_MS;
  return !isPodRunning(pod) && !describePodFailure(pod) && !isLate;
}

async function readFile({ kube, signal }: ClusterScope, claim: ObjectReference, pod: Pod): Promise<DatabaseFile> {
  if (!isPodRunning(pod)) throw new Error(`pod ${pod.metadata.name} is ${describePodState(pod)}`);
  const verifier = new SnapshotVerifier(true);
  await drain(verifier.through(readDatabase(kube, claim, signal)));
  return { claim: claim.name, sha256: verifier.sha256, revision: verifier.revisions?.revision ?? 0 };
}

/** Reads each member's database, the one that is furthest ahead first. Resolves to `undefined` while pods start. */
export async function readVolumes(
  scope: HookScope,
  side: OldSidePlacement,
): Promise<{ files: DatabaseFile[]; faults: string[] } | undefined> {
  const { objects, helperImage } = scope;
  const readers: [ObjectReference, Pod][] = [];
  for (const claim of claimsOf(side)) {
    const wanted = readerPod(claim, helperImage, side.reader);
    readers.push([claim, (await objects.fetch(POD, wanted.object.metadata)) ?? (await objects.ensure(wanted))]);
  }
  if (readers.some(([, pod]) => pod.metadata.deletionTimestamp ?? isStarting(pod))) return undefined;
  const [files, faults] = [[] as DatabaseFile[], [] as string[]];
  for (const [claim, pod] of readers) {
    await readFile(scope, claim, pod).then(
      (file) => files.push(file),
      (error: unknown) => faults.push(`The claim ${claim.name} could not be read: ${messageOf(error)}`),
    );
  }
  return { files: files.sort((a, b) => b.revision - a.revision), faults };
}
