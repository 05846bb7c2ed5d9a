import type { ObjectChange } from '../../api/apply-result.js';
import { LAST_APPLIED } from '../../api/metadata.js';
import { changedPaths, isEmpty, isObject, type JsonObject } from '../../lib/json.js';
import type { KubeClient } from './client.js';
import { APPLIED_ANNOTATION, MARK_ANNOTATION, SECRET, type KubeObject, type ObjectWithKind } from './objects.js';

/** These annotations follow from the rest of the object, and the last can hold a Secret's values. */
const HIDDEN_ANNOTATIONS = [APPLIED_ANNOTATION, MARK_ANNOTATION, LAST_APPLIED];

/** An object without its status and what the server keeps for itself. */
function withoutServerFields({ apiVersion, kind, metadata, ...rest }: KubeObject): JsonObject {
  const { name, namespace, labels, annotations = {} } = metadata;
  const shown = Object.fromEntries(Object.entries(annotations).filter(([key]) => !HIDDEN_ANNOTATIONS.includes(key)));
  const { status: _status, ...body } = rest as JsonObject;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations: isEmpty(shown) ? undefined : shown },
    ...body,
  };
}

function hideValues(object: JsonObject, former?: JsonObject): JsonObject {
  if (object.kind !== SECRET.kind || !isObject(object.data)) return object;
  const hidden = Object.entries(object.data).map(([key, value]) => {
    const changed = isObject(former?.data) && former.data[key] !== value;
    return [key, changed ? '(hidden, new)' : '(hidden)'];
  });
  return { ...object, data: Object.fromEntries(hidden), stringData: undefined };
}

/** An object as a user may see it, with its status. */
export function shownObject(object: KubeObject & { status?: unknown }): JsonObject {
  return { ...hideValues(withoutServerFields(object)), status: object.status };
}

/** Names an object, and what would happen to it. */
export function objectChange(action: ObjectChange['action'], { apiVersion, kind, metadata }: KubeObject): ObjectChange {
  return { action, apiVersion, kind, namespace: metadata.namespace, name: metadata.name, changes: [] };
}

/** What applying an object would do. The API server works out an update, so its defaults and webhooks count. */
export async function previewApply(
  { client, signal }: { client: KubeClient; signal: AbortSignal },
  { kind, object }: ObjectWithKind,
  live: KubeObject | undefined,
): Promise<ObjectChange | undefined> {
  // The namespace may not exist yet, so a new object is shown as it would be sent.
  if (!live) return { ...objectChange('create', object), after: hideValues(withoutServerFields(object)) };
  const before = withoutServerFields(live);
  const after = withoutServerFields(await client.apply(kind, object, { signal, dryRun: true }));
  const changes = changedPaths(before, after);
  if (changes.length === 0) return undefined;
  return { ...objectChange('update', object), changes, before: hideValues(before), after: hideValues(after, before) };
}
