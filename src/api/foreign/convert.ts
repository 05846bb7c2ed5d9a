import { refuse, withPaths } from '../../lib/errors.js';
import { isObject, type JsonObject } from '../../lib/json.js';
import { fromCoreos } from './coreos.js';
import { fromEtcdIo } from './etcd-io.js';
import { fromImprobableBackup, fromImprobableRestore, fromImprobableSchedule } from './improbable-backups.js';
import { fromImprobable } from './improbable.js';
import { fromKstoneOperator, KSTONE_OPERATOR_CLUSTER } from './kstone-operator.js';
import { fromKstone, KSTONE_API_VERSIONS } from './kstone.js';
import type { Translation } from './translator.js';

type Translate = (source: JsonObject) => Translation;

const IMPROBABLE = 'etcd.improbable.io/v1alpha1';

/** By API version and kind. These can be applied to the hub without `etcdhub convert`. */
const APPLIED = new Map<string, Translate>([
  ...KSTONE_API_VERSIONS.map((apiVersion) => [`${apiVersion} EtcdCluster`, fromKstone] as const),
  [`${IMPROBABLE} EtcdBackup`, fromImprobableBackup],
  [`${IMPROBABLE} EtcdBackupSchedule`, fromImprobableSchedule],
  [`${IMPROBABLE} EtcdRestore`, fromImprobableRestore],
]);

/** An operator's cluster must be converted first, since it says neither where it runs nor whether to adopt it. */
const TRANSLATORS = new Map<string, Translate>([
  ...APPLIED,
  [`${KSTONE_OPERATOR_CLUSTER.apiVersion} EtcdCluster`, fromKstoneOperator],
  ['etcd.database.coreos.com/v1beta2 EtcdCluster', fromCoreos],
  [`${IMPROBABLE} EtcdCluster`, fromImprobable],
  ['operator.etcd.io/v1alpha1 EtcdCluster', fromEtcdIo],
]);

function typeOf(value: unknown): string {
  const { apiVersion, kind } = isObject(value) ? value : {};
  return typeof apiVersion === 'string' && typeof kind === 'string' ? `${apiVersion} ${kind}` : '';
}

export function isForeign(value: unknown): value is JsonObject {
  return TRANSLATORS.has(typeOf(value));
}

export function isDirectlyApplicable(value: unknown): value is JsonObject {
  return APPLIED.has(typeOf(value));
}

/** Throws a refusal for a field that cannot be read. */
export function translateForeign(source: JsonObject): Translation {
  const translate = TRANSLATORS.get(typeOf(source));
  if (!translate) throw refuse('Invalid', [{ path: 'apiVersion', message: 'Is not one that the hub can convert.' }]);
  return translate(source);
}

/** Runs `work`, and makes a refusal of the translated manifest name the fields that the user wrote. */
export async function withSourcePaths<T>(translation: Translation, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw withPaths(error, (path) => translation.sourceOf(path));
  }
}
