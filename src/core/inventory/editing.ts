import { qualifiedName, type Metadata, type ObjectName, type Origin } from '../../api/metadata.js';
import { Refusal } from '../../lib/errors.js';

export interface Editable extends ObjectName {
  origin: Origin;
  resourceVersion: string;
}

/** `apply` creates or replaces, and ignores a `resourceVersion` left in the manifest by `get`. */
export type WriteMode = 'create' | 'replace' | 'apply';

export function notFound(kind: string, object: ObjectName): Refusal {
  return new Refusal('NotFound', `There is no ${kind} ${qualifiedName(object)}.`);
}

export function checkEditableByApi(kind: string, stored: Editable): void {
  if (stored.origin !== 'resource') return;
  const message = `This object comes from the ${kind} resource ${qualifiedName(stored)} in the hub cluster. Change it there, with kubectl.`;
  throw new Refusal('ManagedByResource', message);
}

export function checkNotBeingDeleted(stored: ObjectName & { deletionRequestedAt: Date | null }): void {
  if (stored.deletionRequestedAt)
    throw new Refusal('BeingDeleted', `${qualifiedName(stored)} is being deleted. Wait until it is gone.`);
}

/** The checks that any write through the HTTP API must pass, given what is stored under its name. */
export function checkApiWrite(kind: string, mode: WriteMode, metadata: Metadata, stored: Editable | null): void {
  const { resourceVersion } = metadata;
  if (!stored) {
    if (mode === 'replace' && resourceVersion) throw notFound(kind, metadata);
    return;
  }
  checkEditableByApi(kind, stored);
  if (mode === 'create') {
    const message = `The ${kind} ${qualifiedName(stored)} already exists. Choose another name, or change it with PUT, PATCH or apply.`;
    throw new Refusal('AlreadyExists', message);
  }
  if (mode === 'replace' && resourceVersion && resourceVersion !== stored.resourceVersion) {
    const message = `The ${kind} ${qualifiedName(stored)} has changed since that resourceVersion. Get it again, and repeat the change.`;
    throw new Refusal('StaleResourceVersion', message);
  }
}
