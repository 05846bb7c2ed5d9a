import { z } from 'zod';
import type { JsonObject } from '../../lib/json.js';
import { Translator, type Translation } from './translator.js';
import { moveVersion } from './version.js';
import { moveVolumeClaim } from './volume-claim.js';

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
