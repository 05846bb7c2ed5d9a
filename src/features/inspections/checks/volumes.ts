import { count, listOf, sentence } from '../../../lib/words.js';
import { ok, type Inspection } from '../inspection.js';

export const volumes: Inspection = {
  cost: 'free',
  appliesTo: ({ progress }) => progress.volumes !== undefined,
  inspect({ cluster: { progress, context } }) {
    const { unclaimed = [], refusal } = progress.volumes ?? {};
    if (refusal) {
      return {
        severity: 'warning',
        message: `The hub cannot put the volumes on Retain, so deleting their claims or their namespace may destroy the data. ${sentence(refusal)}`,
        remedy: `Grant the credentials of context ${context} get, list and patch on persistentvolumes. Running "etcdhub context add ${context} --service-account" again does that.`,
      };
    }
    if (unclaimed.length === 0) return ok('No volume has lost its claim.');
    return {
      severity: 'warning',
      message: `The hub has kept ${count(unclaimed.length, 'volume')} whose claim was deleted: ${listOf(unclaimed)}.`,
      remedy:
        'If the cluster is down, set spec.adopt to start it on them. To delete one that is not needed, set its persistentVolumeReclaimPolicy to Delete.',
    };
  },
};
