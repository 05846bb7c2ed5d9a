import type { VolumeClaim } from '../../kube/objects.js';
import { count, listOf } from '../../support/words.js';
import { blocked, type Holdup } from '../hook-result.js';

/** A new cluster never starts over an earlier one's volumes: it would take them over, or hide them. */
export function blockedByRetainedData(claims: VolumeClaim[]): Holdup {
  const names = listOf(claims.map(({ metadata }) => metadata.name));
  return blocked(
    'RetainedData',
    `Namespace ${claims[0]?.metadata.namespace} holds ${count(claims.length, 'volume claim')} from an earlier cluster ` +
      `of this name: ${names}. Choose another name or targetNamespace, or delete them if nothing uses them and the data is not needed.`,
  );
}
