import { z } from 'zod';

export const conditionSchema = z.object({
  type: z.string(),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: z.string(),
  observedGeneration: z.int().optional(),
});

export type Condition = z.output<typeof conditionSchema>;
export type UndatedCondition = Omit<Condition, 'lastTransitionTime'>;

export function findCondition(conditions: readonly Condition[] | undefined, type: string): Condition | undefined {
  return conditions?.find((condition) => condition.type === type);
}

/** Adds `lastTransitionTime`, which moves only when the status changes. */
export function dateCondition(
  undated: UndatedCondition,
  previous: readonly Condition[] | undefined,
  now: Date,
): Condition {
  const earlier = findCondition(previous, undated.type);
  const unchanged = earlier?.status === undated.status;
  return { ...undated, lastTransitionTime: unchanged ? earlier.lastTransitionTime : now.toISOString() };
}
