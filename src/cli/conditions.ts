import type { Condition } from '../resources/conditions.js';

/** The CLI takes only types from beside the schemas, since loading zod would slow the start of every command. */
export function conditionOf({ conditions }: { conditions: Condition[] }, type: string): Condition | undefined {
  return conditions.find((condition) => condition.type === type);
}
