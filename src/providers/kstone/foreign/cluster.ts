import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import {
  BACKUP_ANNOTATION,
  HUB_ANNOTATIONS,
  isUnknownHubAnnotation,
  KNOWN_HUB_ANNOTATIONS,
  KSTONE_GROUP,
  KSTONE_RESULT_ANNOTATIONS,
} from '../../../api/kstone.js';
import { API_VERSION } from '../../../api/metadata.js';
import { parseWith } from '../../../api/validation.js';
import { refuse } from '../../../lib/errors.js';
import { isObject, valueAt, type JsonObject } from '../../../lib/json.js';
import { suggest } from '../../../lib/words.js';
import { moveVersion, Translator } from '../../operator-kit/translator.js';
import { readBackupAnnotation } from './backup.js';
import { translateFeatures } from './features.js';
import { commaList, translateImport } from './import.js';
import { KSTONE_DEFAULT_VERSION, moveNonZeroResources } from './operator-cluster.js';

const kindSchema = z.object({ spec: z.object({ clusterType: z.enum(['imported', 'kstone-etcd-operator']) }) });

function annotation(key: string): string {
  return `metadata.annotations.${key}`;
}

function translateBackup(translator: Translator, source: JsonObject, enabled: boolean): JsonObject | undefined {
  const json = translator.read(BACKUP_ANNOTATION, z.string());
  if (!json && enabled)
    translator.warn(annotation('featureGates'), 'Has backup=true, and there is no backup annotation.');
  if (!json) return undefined;
  const [name, namespace] = ['name', 'namespace'].map((field) => valueAt(source, ['metadata', field]) ?? undefined);
  const { spec, remarks } = readBackupAnnotation(json, name, enabled);
  for (const remark of remarks) translator.warn(BACKUP_ANNOTATION, remark);
  return spec && { apiVersion: API_VERSION, kind: 'EtcdBackupSchedule', metadata: { name, namespace }, spec };
}

/** A misspelt annotation would leave the cluster with a policy that nobody chose. */
function checkHubAnnotations(source: JsonObject): void {
  const given = valueAt(source, ['metadata', 'annotations']);
  const problems = Object.keys(isObject(given) ? given : {})
    .filter(isUnknownHubAnnotation)
    .map((key) => ({ path: annotation(key), message: `Is not known. ${suggest(key, KNOWN_HUB_ANNOTATIONS)}` }));
  if (problems.length > 0) throw refuse('Invalid', problems);
}

function translateResources(translator: Translator, apiVersion: unknown): void {
  const units = { totalCpu: ['cpu', ''], totalMem: ['memory', 'Gi'] };
  for (const [field, [name, unit]] of Object.entries(units)) {
    // The dashboard still sends these in v1alpha2, in other units, and kstone ignores them there.
    const amount = translator.read(`spec.${field}`, z.number().min(0));
    if (!amount || apiVersion !== `${KSTONE_GROUP}/v1alpha1`) continue;
    for (const bound of ['requests', 'limits']) {
      translator.set(`spec.pod.resources.${bound}.${name}`, `${amount}${unit}`, `spec.${field}`);
    }
  }
  moveNonZeroResources(translator, 'spec.resources');
}

function translateTls(translator: Translator): void {
  const tls = translator.read(annotation('scheme'), z.enum(['http', 'https'])) === 'https';
  translator.set('spec.tls.enabled', tls, annotation('scheme'));
  translator.drop('spec.authConfig.san', 'kstone never reads this. Use the annotation extraServerCertSANs.');
  const remedy = 'Has no effect, in kstone or here: only the annotation "scheme: https" turns TLS on.';
  translator.drop('spec.authConfig.enableTLS', tls ? undefined : remedy);
  if (!tls) return translator.drop('spec.authConfig.tlsSecret', remedy);
  const names = commaList(translator.read(annotation('extraServerCertSANs'), z.string()));
  translator.set('spec.providerOptions.extraServerCertSANs', names, annotation('extraServerCertSANs'));
  translator.move('spec.authConfig.tlsSecret', 'spec.providerOptions.externalCASecret');
}

function translateCreated(translator: Translator, apiVersion: unknown): void {
  translator.set('spec.provider', 'kstone');
  translator.move('spec.size', 'spec.size');
  moveVersion(translator, KSTONE_DEFAULT_VERSION);
  const diskSize = translator.read('spec.diskSize', z.int().min(1));
  translator.set('spec.storage.size', diskSize && `${diskSize}Gi`, 'spec.diskSize');
  translator.move('spec.diskType', 'spec.storage.storageClassName');
  translator.move(annotation('repository'), 'spec.image.repository');
  translateTls(translator);
  translateResources(translator, apiVersion);
  translator.moveAll('spec', 'spec.pod', ['env', 'affinity', 'tolerations']);
  translator.drop('spec.args', 'kstone never reads this, so the flags are not in effect and do not carry over.');
  translator.drop('spec.repository', 'kstone never reads this. Use the annotation repository.');
  for (const key of KSTONE_RESULT_ANNOTATIONS) translator.set(annotation(key), null);
}

/** A `kstone.tkestack.io` EtcdCluster, v1alpha2 or v1alpha1. */
export function fromKstone(source: JsonObject): Translation {
  const { clusterType } = parseWith(kindSchema, source).spec;
  const translator = new Translator(source);
  translator.drop('spec.clusterType');
  if (clusterType === 'imported') translateImport(translator);
  else translateCreated(translator, source.apiVersion);

  // v1alpha2 keeps fields that it does not know, so the context can also stand where it does in the hub's form.
  translator.move('spec.context', 'spec.context');
  checkHubAnnotations(source);
  for (const [key, path, schema] of HUB_ANNOTATIONS) translator.moveAnnotation(key, path, schema);
  translator.move('spec.name', annotation('etcdhub.dev/display-name'));
  translator.move('spec.description', annotation('etcdhub.dev/description'));
  if (translator.read('spec.storageBackend', z.enum(['v2', 'v3'])) === 'v2') {
    translator.warn('spec.storageBackend', 'The hub speaks only the v3 API, which needs etcd 3.0 or later.');
  }

  const schedule = translateBackup(translator, source, translateFeatures(translator));
  return { ...translator.finish(), schedule };
}
