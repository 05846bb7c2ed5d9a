import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import { DEFAULT_QUOTA_BYTES, QUOTA_FLAG, RETENTION_FLAG } from '../../../api/quota.js';
import { invalid } from '../../../lib/errors.js';
import type { JsonObject } from '../../../lib/json.js';
import { bytesOf, quantitySchema } from '../../../lib/quantity.js';
import { moveRecordedOptions, moveReplicas, setFlags, Translator } from '../../operator-kit/translator.js';
import { druidOptionsSchema } from './options.js';
import { DRUID_DEFAULT_VERSION, GARDENER_REGISTRY, imagesOf, versionInWrapper } from './releases.js';

export const DRUID_GROUP = 'druid.gardener.cloud';
export const DRUID_ETCD = { apiVersion: `${DRUID_GROUP}/v1alpha1`, kind: 'Etcd', plural: 'etcds' };

/** druid acts on a changed spec only while this is set, and removes it when it is done. */
export const OPERATION_ANNOTATION = `${DRUID_GROUP}/operation`;
/** The version in an image that the hub does not know by its tag. */
export const VERSION_ANNOTATION = 'etcdhub.dev/version';

const DRUID_DEFAULTS = { quota: '8Gi', storageCapacity: '16Gi' };
const USUAL_PORTS = { 'etcd.serverPort': 2380, 'etcd.wrapperPort': 9095, 'backup.port': 8080 };

function moveImages(translator: Translator): void {
  const [etcd, backup] = ['etcd', 'backup'].map((part) => translator.read(`spec.${part}.image`, z.string()));
  if (!etcd) {
    translator.set('spec.version', DRUID_DEFAULT_VERSION);
    const assumed = `Is not set. etcd ${DRUID_DEFAULT_VERSION}, druid's default, is assumed: check it.`;
    translator.warn('spec.etcd.image', assumed);
    return translator.set('spec.providerOptions.backup.image', backup, 'spec.backup.image');
  }
  const version = versionInWrapper(etcd);
  translator.set('spec.version', version);
  translator.moveAnnotation('version', 'spec.version');
  if (!version && !translator.has(`metadata.annotations.${VERSION_ANNOTATION}`))
    translator.warn('spec.etcd.image', 'The hub does not know which etcd is in it. Give that as spec.version.');
  const registry = etcd.slice(0, etcd.lastIndexOf('/'));
  const usual = imagesOf(version ?? '', registry);
  if (usual?.etcd === etcd && usual.backup === backup)
    return translator.set('spec.providerOptions.registry', registry === GARDENER_REGISTRY ? undefined : registry);
  translator.set('spec.providerOptions.etcd.image', etcd, 'spec.etcd.image');
  translator.set('spec.providerOptions.backup.image', backup, 'spec.backup.image');
}

function moveOptions(translator: Translator): void {
  const { etcd, backup } = druidOptionsSchema.shape;
  for (const [part, { shape }] of Object.entries({ etcd: etcd.unwrap(), backup: backup.unwrap() })) {
    const fields = Object.keys(shape).filter((field) => field !== 'image' && field !== 'store');
    translator.moveAll(`spec.${part}`, `spec.providerOptions.${part}`, fields);
  }
  if (/^local$/i.test(translator.read('spec.backup.store.provider', z.string()) ?? ''))
    translator.drop('spec.backup.store', 'Does not carry over: the store Local mounts a folder of the node.');
  else translator.move('spec.backup.store', 'spec.providerOptions.backup.store');
  translator.move('spec.volumeClaimTemplate', 'spec.providerOptions.volumeClaimTemplate');
}

function moveFlags(translator: Translator): void {
  const quota = bytesOf(translator.read('spec.etcd.quota', quantitySchema) ?? DRUID_DEFAULTS.quota);
  setFlags(translator, {
    [QUOTA_FLAG]: quota === DEFAULT_QUOTA_BYTES ? undefined : quota,
    'snapshot-count': translator.read('spec.etcd.snapshotCount', z.int()),
    'auto-compaction-mode': translator.read('spec.sharedConfig.autoCompactionMode', z.string()),
    [RETENTION_FLAG]: translator.read('spec.sharedConfig.autoCompactionRetention', z.string()),
    metrics: translator.read('spec.etcd.metrics', z.string()),
  });
}

/** A `druid.gardener.cloud/v1alpha1` Etcd. */
export function fromDruid(source: JsonObject): Translation {
  const translator = new Translator(source);
  translator.set('spec.provider', 'druid');
  const asked = `metadata.annotations.${OPERATION_ANNOTATION}`;
  if (translator.has(asked)) translator.set(asked, null);
  moveReplicas(translator);
  moveImages(translator);
  translator.set('spec.storage.size', DRUID_DEFAULTS.storageCapacity);
  translator.move('spec.storageCapacity', 'spec.storage.size');
  translator.move('spec.storageClass', 'spec.storage.storageClassName');
  translator.set('spec.tls.enabled', translator.has('spec.etcd.clientUrlTls'));
  moveFlags(translator);

  translator.moveAll('spec', 'spec.pod', ['labels', 'annotations', 'priorityClassName']);
  translator.moveAll('spec.schedulingConstraints', 'spec.pod', ['affinity', 'topologySpreadConstraints']);
  translator.move('spec.etcd.resources', 'spec.pod.resources');
  translator.moveAll('spec.etcd.clientService', 'spec.expose', ['annotations', 'labels']);
  moveOptions(translator);
  moveRecordedOptions(translator);

  // druid no longer reads this.
  translator.drop('spec.selector');
  if ((translator.read('spec.etcd.clientPort', z.int()) ?? 2379) !== 2379)
    throw invalid('spec.etcd.clientPort', 'Must be 2379. With another port, import the cluster by its pods.');
  for (const [path, usual] of Object.entries(USUAL_PORTS))
    if ((translator.read(`spec.${path}`, z.int()) ?? usual) !== usual)
      translator.warn(`spec.${path}`, `Does not carry over: the hub leaves it at ${usual}.`);
  return translator.finish();
}
