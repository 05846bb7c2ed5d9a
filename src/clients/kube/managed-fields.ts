import { isObject, valueAt, type JsonObject } from '../../lib/json.js';
import { FIELD_MANAGER } from './client.js';
import type { KubeObject } from './objects.js';

/** `fields` is in Kubernetes' FieldsV1 form: `f:<name>` for a field, and `.` for the parent itself. */
function withoutFieldsOf(value: unknown, fields: JsonObject): JsonObject {
  const remaining = Object.entries(fields).flatMap(([key, inner]) => {
    const set = key.startsWith('f:') ? valueAt(value, [key.slice(2)]) : undefined;
    if (set === undefined) return [[key, inner]];
    const rest = isObject(set) && isObject(inner) ? withoutFieldsOf(set, inner) : {};
    return Object.keys(rest).some((name) => name !== '.') ? [[key, rest]] : [];
  });
  return Object.fromEntries(remaining) as JsonObject;
}

/**
 * The `managedFields` of `live`, with the other managers giving up what `applied` sets. An apply cannot remove a field
 * that another manager still holds. Those managers keep their other fields, which would otherwise be removed along with
 * the hub's last field in the same parent.
 */
export function managedFieldsAfterHandOver(live: KubeObject, applied: object): JsonObject[] | undefined {
  const { managedFields } = live.metadata;
  if (!Array.isArray(managedFields)) return undefined;
  return managedFields.filter(isObject).map((entry) => {
    const { manager, fieldsV1 } = entry;
    return manager !== FIELD_MANAGER && isObject(fieldsV1)
      ? { ...entry, fieldsV1: withoutFieldsOf(applied, fieldsV1) }
      : entry;
  });
}
