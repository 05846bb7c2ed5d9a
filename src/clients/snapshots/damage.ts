import { Failure } from '../../lib/errors.js';

export const DAMAGED = 'Damaged';

export function damaged(detail: string): Failure {
  return new Failure(DAMAGED, `The snapshot is damaged: ${detail}`);
}
