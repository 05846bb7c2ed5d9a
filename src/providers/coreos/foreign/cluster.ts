import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import type { JsonObject } from '../../../lib/json.js';
import { moveVersion, moveVolumeClaim, Translator } from '../../operator-kit/translator.js';
import { SAME_POD_FIELDS } from './names.js';

/** The affinity that the operator makes of its deprecated `antiAffinity`. */
function spreadOverNodes(name: string | undefined): JsonObject {
  const term = { labelSelector: { matchLabels: { etcd_cluster: name } }, topologyKey: 'kubernetes.io/hostname' };
  return { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
}

/** An `etcd.database.coreos.com/v1beta2` EtcdCluster, of the original operator or of ON2IT's fork. */
export function fromCoreos(source: JsonObject): Translation {
  const translator = new Translator(source);
  translator.set('spec.provider', 'coreos');
  translator.move('spec.size', 'spec.size');
  moveVersion(translator, '3.2.13');
  translator.move('spec.repository', 'spec.image.repository');
  moveVolumeClaim(translator, 'spec.pod.persistentVolumeClaimSpec');

  translator.set('spec.tls.enabled', translator.read('spec.TLS.static.operatorSecret', z.string()) !== undefined);
  translator.move('spec.TLS.static.member.peerSecret', 'spec.providerOptions.tlsSecrets.peer');
  translator.move('spec.TLS.static.member.serverSecret', 'spec.providerOptions.tlsSecrets.server');
  translator.move('spec.TLS.static.operatorSecret', 'spec.providerOptions.tlsSecrets.client');

  translator.moveAll('spec.pod', 'spec.pod', SAME_POD_FIELDS);
  translator.move('spec.pod.etcdEnv', 'spec.pod.env');
  if (translator.read('spec.pod.antiAffinity', z.boolean()) && !translator.has('spec.pod.affinity')) {
    translator.set('spec.pod.affinity', spreadOverNodes(translator.read('metadata.name', z.string())));
  }
  translator.move('spec.pod.busyboxImage', 'spec.providerOptions.busyboxImage');
  translator.move('spec.service.annotations', 'spec.expose.annotations');
  translator.move('spec.service.name', 'spec.providerOptions.serviceName');
  translator.drop('spec.paused', "Does not carry over. The hub's own spec.paused stops the hub, not the operator.");
  return translator.finish();
}
