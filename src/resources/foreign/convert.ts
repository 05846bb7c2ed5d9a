import { refuse, Refusal } from '../../support/errors.js';
import { isObject, type JsonObject } from '../../support/json.js';
import { fromCoreos } from './coreos.js';
import { fromEtcdIo } from './etcd-io.js';
import { fromImprobable } from './improbable.js';
import { fromKstoneOperator, KSTONE_OPERATOR_CLUSTER } from './kstone-operator.js';
import { fromKstone, KSTONE_API_VERSIONS } from './kstone.js';
import type { Translation } from './translator.js';

const TRANSLATORS = new Map<unknown, (source: JsonObject) => Translation>([
  ...KSTONE_API_VERSIONS.map((apiVersion) => [apiVersion, fromKstone] as const),
  [KSTONE_OPERATOR_CLUSTER.apiVersion, fromKstoneOperator],
  ['etcd.database.coreos.com/v1beta2', fromCoreos],
  ['etcd.improbable.io/v1alpha1', fromImprobable],
  ['operator.etcd.io/v1alpha1', fromEtcdIo],
]);

export function isForeignCluster(value: unknown): value is JsonObject {
  return isObject(value) && value.kind === 'EtcdCluster' && TRANSLATORS.has(value.apiVersion);
}

/** kstone's own resource, which the hub takes as it is. */
export function isKstoneCluster(value: unknown): value is JsonObject {
  return isForeignCluster(value) && TRANSLATORS.get(value.apiVersion) === fromKstone;
}

/** Throws a refusal for a field that cannot be read. */
export function translateForeign(source: JsonObject): Translation {
  const translate = TRANSLATORS.get(source.apiVersion);
  if (!translate) throw refuse('Invalid', [{ path: 'apiVersion', message: 'Is not one that the hub can convert.' }]);
  return translate(source);
}

/** Runs `work`, and makes a refusal of the translated manifest name the fields that the user wrote. */
export async function inSourceTerms<T>(translation: Translation, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal) || error.problems.length === 0) throw error;
    const problems = error.problems.map((problem) => ({ ...problem, path: translation.sourceOf(problem.path) }));
    throw refuse(error.code, problems);
  }
}
