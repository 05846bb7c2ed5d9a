import type { FleetEvent } from '../api/fleet-event.js';
import type { Page } from '../api/listing.js';

/** Reads one page of events, newest first. */
type ReadEvents = (limit: number, from?: string) => Promise<Page<FleetEvent>>;

const LARGEST_PAGE = 1000;
const POLLED_PAGE = 100;

/** Yields each event once, oldest first. An event can be stored after one with a higher ID, so reads overlap. */
export class EventFeed {
  /** Whether the last read stopped short of the oldest event. */
  isTruncated = false;
  private seen = new Set<number>();
  private newest = 0;
  /** Events with a lower ID than this are never reported. */
  private floor = 0;

  constructor(private readonly read: ReadEvents) {}

  async last(maxEvents: number): Promise<FleetEvent[]> {
    return this.readUnseen((events) => Math.min(LARGEST_PAGE, maxEvents - events.length));
  }

  async sinceLastRead(): Promise<FleetEvent[]> {
    return this.readUnseen((events) => ((events.at(-1)?.id ?? Infinity) > this.newest ? POLLED_PAGE : 0));
  }

  private async readUnseen(stillWanted: (events: FleetEvent[]) => number): Promise<FleetEvent[]> {
    const events: FleetEvent[] = [];
    let next: string | undefined;
    do {
      const page = await this.read(stillWanted(events), next);
      events.push(...page.items);
      next = page.continue ?? undefined;
    } while (next && stillWanted(events) > 0);

    const unseen = events.filter(({ id }) => id >= this.floor && !this.seen.has(id));
    this.isTruncated = next !== undefined;
    this.seen = new Set(events.map(({ id }) => id));
    this.newest = Math.max(this.newest, events[0]?.id ?? 0);
    if (this.isTruncated) this.floor = Math.max(this.floor, events.at(-1)?.id ?? 0);
    return unseen.reverse();
  }
}
