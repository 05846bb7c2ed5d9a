import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import type { JsonObject } from '../../../lib/json.js';
import { parseQuantity, quantitySchema } from '../../../lib/quantity.js';
import { moveVersion, moveVolumeClaim, Translator } from '../../operator-kit/translator.js';

export const KSTONE_DEFAULT_VERSION = '3.4.13';
/** The fields that have the same name and meaning in the operator's `template` and in the hub's `pod`. */
export const SAME_POD_FIELDS = ['affinity', 'tolerations', 'labels', 'annotations', 'env', 'topologySpreadConstraints'];
/** The kstone provider adds these flags itself. */
const OWN_ARGS = ['--logger=zap', '--client-cert-auth=true'];

/** kstone writes "0" for a request or limit that is not set. */
export function moveNonZeroResources(translator: Translator, from: string): void {
  for (const path of ['requests.cpu', 'requests.memory', 'limits.cpu', 'limits.memory']) {
    const amount = translator.read(`${from}.${path}`, quantitySchema);
    if (amount && parseQuantity(amount) !== 0n) translator.set(`spec.pod.resources.${path}`, amount, `${from}.${path}`);
  }
}

/** An `etcd.tkestack.io/v1alpha1` EtcdCluster: the resource of kstone's operator, not of kstone itself. */
export function fromKstoneOperator(source: JsonObject): Translation {
  const translator = new Translator(source);
  translator.set('spec.provider', 'kstone');
  translator.move('spec.size', 'spec.size');
  moveVersion(translator, KSTONE_DEFAULT_VERSION);
  translator.move('spec.repository', 'spec.image.repository');
  moveVolumeClaim(translator, 'spec.template.persistentVolumeClaimSpec');

  const auto = 'spec.secure.tls.autoTLSCert';
  const generated = translator.read(`${auto}.autoGenerateServerCert`, z.boolean()) ?? false;
  translator.set('spec.tls.enabled', generated || translator.has('spec.secure.tls.externalCerts'));
  translator.drop(`${auto}.autoGeneratePeerCert`);
  translator.drop(`${auto}.autoGenerateClientCert`);
  translator.moveAll(auto, 'spec.providerOptions', ['extraServerCertSANs', 'externalCASecret']);
  translator.move('spec.secure.tls.externalCerts', 'spec.providerOptions.externalCerts');

  translator.moveAll('spec.template', 'spec.pod', SAME_POD_FIELDS);
  moveNonZeroResources(translator, 'spec.template.resources');
  const args = translator.read('spec.template.extraArgs', z.array(z.string())) ?? [];
  const flags = args.map((arg) => arg.replace(/^-*/, '--')).filter((flag) => !OWN_ARGS.includes(flag));
  translator.set('spec.args', flags);

  translator.drop('spec.provider');
  translator.drop('spec.learners', 'Does not carry over: the hub counts every member of spec.size as a voter.');
  if ((translator.read('spec.clientPort', z.int()) ?? 2379) !== 2379) {
    translator.warn('spec.clientPort', 'Does not carry over: the hub uses port 2379.');
  }
  return translator.finish();
}
