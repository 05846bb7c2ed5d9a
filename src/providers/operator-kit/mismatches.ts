import { Reason } from '../../api/reason.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import { sameJson } from '../../lib/json.js';

export type FieldComparison = [field: string, declared: unknown, found: unknown];

function show(value: unknown): string {
  return value === undefined ? 'unset' : JSON.stringify(value).slice(0, 120);
}

export function adoptionMismatch(message: string): RequeueError {
  return new RequeueError(blocked(Reason.AdoptionMismatch, message));
}

/** Adoption changes nothing that runs, so the declaration must describe what is there. */
export function refuseMismatches(subject: string, comparisons: FieldComparison[]): void {
  const lines = comparisons
    .filter(([, declared, found]) => !sameJson(declared, found))
    .map(([field, declared, found]) => `spec.${field} is ${show(declared)}, and must be ${show(found)}`);
  if (lines.length === 0) return;
  const remedy = 'Declare what is there, and change it once it is adopted. etcdhub discover prints such a manifest.';
  throw adoptionMismatch(`The spec does not describe ${subject}: ${lines.join('; ')}. ${remedy}`);
}
