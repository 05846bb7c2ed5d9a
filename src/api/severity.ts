/** Worst first. `unknown` ranks below `warning`, since it asks for no change to the cluster. */
export const SEVERITIES = ['critical', 'warning', 'unknown', 'ok'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** Negative if `a` is worse than `b`. */
export function compareSeverities(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

export function isWarningOrCritical(severity: Severity | null | undefined): severity is 'critical' | 'warning' {
  return severity === 'critical' || severity === 'warning';
}
