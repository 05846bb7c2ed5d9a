import { Overload } from '../../lib/errors.js';
import { MAX_INPUT_BYTES } from '../../lib/input-limits.js';

/** Bodies up to this size skip the budget, so that an ordinary request never waits behind large ones. */
const SMALL_BYTES = 32 * 1024;
/** Enough for any Secret or kubeconfig. Bodies up to this size get `MEDIUM_ROOM_BYTES` on top of the budget. */
const MEDIUM_BYTES = MAX_INPUT_BYTES / 4;
const MEDIUM_ROOM_BYTES = MAX_INPUT_BYTES;
const MAX_WAITING = 100;

export interface BudgetLimits {
  bytes: number;
  bytesPerTenant: number;
}

/** The limits for bodies that are still arriving. A sender can stall for as long as a request may take. */
export const READING_LIMITS: BudgetLimits = { bytes: 16 * MAX_INPUT_BYTES, bytesPerTenant: 2 * MAX_INPUT_BYTES };
/** The limits for bodies that have arrived. A parsed body can take thirty times its size. */
export const PARSING_LIMITS: BudgetLimits = { bytes: 2 * MAX_INPUT_BYTES, bytesPerTenant: MAX_INPUT_BYTES };

interface Claim {
  tenant: string;
  bytes: number;
  admit(): void;
}

function sumOf(claims: Claim[]): number {
  return claims.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Bounds the request bodies in memory, and each tenant's share of them. */
export class BodyBudget {
  private readonly admitted = new Set<Claim>();
  private readonly waiting = new Set<Claim>();

  constructor(private readonly limits: BudgetLimits) {}

  /** Resolves when the request may go on. `onEnd` gets a function to call when the request ends, in any way. */
  async take(tenant: string, bytes: number, onEnd: (release: () => void) => void): Promise<void> {
    // An oversized body needs no budget, since Fastify refuses it unread.
    if (bytes <= SMALL_BYTES || bytes > MAX_INPUT_BYTES) return;
    if ([...this.waiting].filter((claim) => claim.tenant === tenant).length >= MAX_WAITING)
      throw new Overload(`${MAX_WAITING} of your large requests are waiting. Try again shortly.`, 5);
    await new Promise<void>((admit) => {
      const claim = { tenant, bytes, admit };
      this.waiting.add(claim);
      onEnd(() => {
        this.waiting.delete(claim);
        if (this.admitted.delete(claim)) this.sendToBack(tenant);
        this.admitNext();
      });
      this.admitNext();
    });
  }

  /** Moves a tenant's waiting requests to the back of the queue, so that tenants take turns. */
  private sendToBack(tenant: string): void {
    for (const claim of [...this.waiting].filter((one) => one.tenant === tenant)) {
      this.waiting.delete(claim);
      this.waiting.add(claim);
    }
  }

  private admitNext(): void {
    const passedOver = new Set<string>();
    for (const claim of this.waiting) {
      if (passedOver.has(claim.tenant) || !this.hasRoomFor(claim)) {
        passedOver.add(claim.tenant);
        continue;
      }
      this.waiting.delete(claim);
      this.admitted.add(claim);
      claim.admit();
    }
  }

  private hasRoomFor(claim: Claim): boolean {
    const all = [...this.admitted, claim];
    const room = this.limits.bytes + (claim.bytes <= MEDIUM_BYTES ? MEDIUM_ROOM_BYTES : 0);
    return (
      sumOf(all) <= room && sumOf(all.filter(({ tenant }) => tenant === claim.tenant)) <= this.limits.bytesPerTenant
    );
  }
}
