import type { KnownMember, Route } from './route.js';
import type { Target } from './target.js';

/** For members in several places. One place that cannot be asked hides no other. */
export class JoinedRoute implements Route {
  private isBlind = false;

  constructor(
    private readonly routes: Route[],
    /** There is a place that has no route now. */
    private readonly isPartial: boolean,
  ) {}

  async targets(members: KnownMember[], timeoutMs: number): Promise<Target[]> {
    const results = await Promise.allSettled(this.routes.map((route) => route.targets(members, timeoutMs)));
    const failures = results.filter((result) => result.status === 'rejected');
    if (failures.length === results.length) throw failures[0]?.reason;
    this.isBlind = failures.length > 0;
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }

  distrust(): void {
    for (const route of this.routes) route.distrust();
  }

  seenDown(everAnswered: boolean): string | undefined {
    const reports = this.routes.map((route) => route.seenDown(everAnswered));
    return !this.isBlind && !this.isPartial && reports.every(Boolean) ? reports.join('. ') : undefined;
  }
}
