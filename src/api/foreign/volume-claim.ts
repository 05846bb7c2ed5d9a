import { z } from 'zod';
import { sameJson } from '../../lib/json.js';
import type { Translator } from './translator.js';

export const NO_VOLUMES =
  'Is not set, so the members keep their data in their pods. ' +
  'The hub gives each member of a new cluster a volume claim. An adopted cluster stays as it is.';

/** Carries a PersistentVolumeClaim's spec over to `spec.storage`. */
export function moveVolumeClaim(translator: Translator, path: string): void {
  if (!translator.has(path)) return translator.warn(path, NO_VOLUMES);
  translator.move(`${path}.resources.requests.storage`, 'spec.storage.size');
  translator.move(`${path}.storageClassName`, 'spec.storage.storageClassName');
  for (const [field, usual] of Object.entries({ accessModes: ['ReadWriteOnce'], volumeMode: 'Filesystem' })) {
    if (sameJson(translator.read(`${path}.${field}`, z.unknown()) ?? usual, usual)) continue;
    translator.warn(`${path}.${field}`, `Does not carry over: the hub asks for ${String(usual)}.`);
  }
}
