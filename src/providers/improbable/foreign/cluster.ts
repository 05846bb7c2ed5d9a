import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import type { JsonObject } from '../../../lib/json.js';
import { moveVersion, moveVolumeClaim, Translator } from '../../operator-kit/translator.js';

export const IMPROBABLE_GROUP = 'etcd.improbable.io';
export const IMPROBABLE_API_VERSION = `${IMPROBABLE_GROUP}/v1alpha1`;

const ONDAT_FIELDS = ['spec.tls', 'spec.podTemplate.tolerations', 'spec.podTemplate.etcdEnv'];

/** An `etcd.improbable.io/v1alpha1` EtcdCluster, of the original operator or of Ondat's fork. */
export function fromImprobable(source: JsonObject): Translation {
  const translator = new Translator(source);
  translator.set('spec.provider', 'improbable');
  translator.move('spec.replicas', 'spec.size');
  moveVersion(translator);
  moveVolumeClaim(translator, 'spec.storage.volumeClaimTemplate');
  translator.set('spec.tls.enabled', translator.read('spec.tls.enabled', z.boolean()) ?? false);
  translator.moveAll('spec.podTemplate', 'spec.pod', ['resources', 'affinity', 'tolerations']);
  translator.move('spec.podTemplate.metadata.annotations', 'spec.pod.annotations');
  translator.move('spec.podTemplate.etcdEnv', 'spec.pod.env');
  if (ONDAT_FIELDS.some((path) => translator.has(path))) translator.set('spec.providerOptions.flavour', 'ondat');
  return translator.finish();
}
