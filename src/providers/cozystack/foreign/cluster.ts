import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import { QUOTA_FLAG, RETENTION_FLAG } from '../../../api/quota.js';
import type { JsonObject } from '../../../lib/json.js';
import { moveRecordedOptions, moveReplicas, moveVersion, setFlags, Translator } from '../../operator-kit/translator.js';

export const COZYSTACK_GROUP = 'etcd-operator.cozystack.io';
export const COZYSTACK_CLUSTER = {
  apiVersion: `${COZYSTACK_GROUP}/v1alpha2`,
  kind: 'EtcdCluster',
  plural: 'etcdclusters',
};

/** The fields that have the same name and meaning in the operator's spec and in the hub's `pod`. */
export const COZYSTACK_POD_FIELDS = ['resources', 'affinity', 'topologySpreadConstraints', 'imagePullSecrets'];

const COZYSTACK_DEFAULTS = { replicas: 3, storage: '1Gi', progressDeadlineSeconds: 600 };

function moveStorage(translator: Translator): void {
  if (translator.read('spec.storage.medium', z.string()) === 'Memory') {
    translator.drop('spec.storage');
    const kept = 'The hub gives each member of a new cluster a volume claim. An adopted cluster stays as it is.';
    return translator.warn('spec.storage.medium', `Is Memory, so the members keep their data in their pods. ${kept}`);
  }
  translator.set('spec.storage.size', COZYSTACK_DEFAULTS.storage);
  translator.moveAll('spec.storage', 'spec.storage', ['size', 'storageClassName']);
}

/** An `etcd-operator.cozystack.io/v1alpha2` EtcdCluster. */
export function fromCozystack(source: JsonObject): Translation {
  const translator = new Translator(source);
  translator.set('spec.provider', 'cozystack');
  moveReplicas(translator, COZYSTACK_DEFAULTS.replicas);
  moveVersion(translator);
  moveStorage(translator);
  translator.set('spec.tls.enabled', translator.has('spec.tls.client'));
  translator.move('spec.tls', 'spec.providerOptions.tls');
  setFlags(translator, {
    [QUOTA_FLAG]: translator.read('spec.options.quotaBackendBytes', z.int()) || undefined,
    'snapshot-count': translator.read('spec.options.snapshotCount', z.int()),
    'auto-compaction-mode': translator.read('spec.options.autoCompactionMode', z.string()),
    [RETENTION_FLAG]: translator.read('spec.options.autoCompactionRetention', z.string()),
  });

  translator.moveAll('spec', 'spec.pod', COZYSTACK_POD_FIELDS);
  translator.moveAll('spec.additionalMetadata', 'spec.pod', ['labels', 'annotations']);
  if (translator.read('spec.progressDeadlineSeconds', z.int()) !== COZYSTACK_DEFAULTS.progressDeadlineSeconds)
    translator.move('spec.progressDeadlineSeconds', 'spec.providerOptions.progressDeadlineSeconds');
  moveRecordedOptions(translator);

  translator.drop('spec.auth', "Does not carry over. Give the hub root's password by spec.auth.secretRef.");
  translator.drop(
    'spec.bootstrap',
    'Does not carry over. To start a new cluster on a snapshot, use spec.bootstrap.from.',
  );
  return translator.finish();
}
