/** What someone is told about: a cluster's finding, or a context that cannot be reached. */
export interface Alert {
  /** The inspection, or "context". */
  type: string;
  /** A cluster whose health is unknown is sent as a warning. */
  severity: 'warning' | 'critical';
  namespace?: string;
  cluster?: string;
  context?: string;
  message: string;
  remedy: string;
  since: string;
}

/** The body of the generic format. */
export interface Notice extends Alert {
  /** The same on every try, so that a receiver can drop a repeat. */
  id: string;
  event: 'opened' | 'changed' | 'cleared';
  /** Set only when the event is `changed`. */
  previousSeverity?: Alert['severity'];
  time: string;
}
