import type { DialTarget } from './dial-target.js';
import type { KnownMember, Route } from './route.js';

/** Joins the routes to members in several places. A route that fails does not hide the others' targets. */
export class JoinedRoute implements Route {
  private hasFailedRoute = false;

  constructor(
    private readonly routes: Route[],
    /** Some place has no route at present. */
    private readonly isPartial: boolean,
  ) {}

  async targets(members: KnownMember[], timeoutMs: number): Promise<DialTarget[]> {
    const results = await Promise.allSettled(this.routes.map((route) => route.targets(members, timeoutMs)));
    const failures = results.filter((result) => result.status === 'rejected');
    if (failures.length === results.length) throw failures[0]?.reason;
    this.hasFailedRoute = failures.length > 0;
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }

  invalidate(): void {
    for (const route of this.routes) route.invalidate();
  }

  seenDown(everAnswered: boolean): string | undefined {
    const reports = this.routes.map((route) => route.seenDown(everAnswered));
    return !this.hasFailedRoute && !this.isPartial && reports.every(Boolean) ? reports.join('. ') : undefined;
  }
}
