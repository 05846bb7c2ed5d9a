import type { Condition } from '../api/conditions.js';

/** The CLI has its own copy: it imports only types from the schemas' modules, since zod is slow to load. */
export function conditionOf({ conditions }: { conditions: Condition[] }, type: string): Condition | undefined {
  return conditions.find((condition) => condition.type === type);
}
