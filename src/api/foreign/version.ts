import { z } from 'zod';
import type { Translator } from './translator.js';

/** Carries `spec.version` over. The hub has no default, so the operator's is written out. */
export function moveVersion(translator: Translator, operatorDefault?: string): void {
  const version = translator.read('spec.version', z.string());
  translator.set('spec.version', version?.replace(/^v/, '') ?? operatorDefault);
  if (version || !operatorDefault) return;
  translator.warn('spec.version', `Is not set. ${operatorDefault}, the operator's default, is assumed: check it.`);
}
