import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import type { JsonObject } from '../../../lib/json.js';
import { moveVersion, NO_VOLUMES, Translator } from '../../operator-kit/translator.js';

export const ETCD_IO_GROUP = 'operator.etcd.io';
export const ETCD_IO_CLUSTER = { apiVersion: `${ETCD_IO_GROUP}/v1alpha1`, kind: 'EtcdCluster', plural: 'etcdclusters' };

/** An `operator.etcd.io/v1alpha1` EtcdCluster. */
export function fromEtcdIo(source: JsonObject): Translation {
  const translator = new Translator(source);
  translator.set('spec.provider', 'etcd-io');
  translator.move('spec.size', 'spec.size');
  moveVersion(translator);
  translator.move('spec.imageRegistry', 'spec.image.repository');

  if (!translator.has('spec.storageSpec')) translator.warn('spec.storageSpec', NO_VOLUMES);
  translator.move('spec.storageSpec.volumeSizeRequest', 'spec.storage.size');
  translator.move('spec.storageSpec.storageClassName', 'spec.storage.storageClassName');
  if (translator.read('spec.storageSpec.accessModes', z.string()) === 'ReadWriteMany') {
    translator.warn('spec.storageSpec.accessModes', 'Does not carry over: each member gets a claim of its own.');
  }

  translator.set('spec.tls.enabled', false);
  translator.drop('spec.tls', 'Does not carry over: the operator issues certificates, and no member uses them.');

  // The operator also takes a flag and its value with a space between.
  const args = translator.read('spec.etcdOptions', z.array(z.string()))?.map((option) => option.trim());
  translator.set(
    'spec.args',
    args?.map((option) => option.replace(/^(--[-\w]+) +/, '$1=')),
    'spec.etcdOptions',
  );
  translator.moveAll('spec.podTemplate.metadata', 'spec.pod', ['labels', 'annotations']);
  translator.moveAll('spec.podTemplate.spec', 'spec.pod', ['affinity', 'nodeSelector', 'tolerations']);
  return translator.finish();
}
