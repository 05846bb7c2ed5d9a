import { MAX_INPUT_BYTES } from '../resources/input-limits.js';
import { Overload } from '../support/errors.js';

/** Parsed, a body can take thirty times its size. */
const BYTES_AT_ONCE = 2 * MAX_INPUT_BYTES;
/** An ordinary request never waits behind large ones. */
const SMALL_BYTES = 32 * 1024;
const MAX_WAITING = 100;

interface Claim {
  bytes: number;
  admit(): void;
}

/** Bounds the request bodies in memory. One that has to wait stays unread, in its sender's buffers. */
export class BodyBudget {
  private readonly admitted = new Set<Claim>();
  private readonly waiting = new Set<Claim>();

  /** Resolves when the body may be read. `onEnd` is given what to call when its request is over, however it ends. */
  async take(declaredBytes: number, onEnd: (release: () => void) => void): Promise<void> {
    // One that is too large is refused unread.
    if (declaredBytes <= SMALL_BYTES || declaredBytes > MAX_INPUT_BYTES) return;
    if (this.waiting.size >= MAX_WAITING)
      throw new Overload(`${MAX_WAITING} large requests are waiting. Try again shortly.`, 5);
    await new Promise<void>((admit) => {
      const claim = { bytes: declaredBytes, admit };
      this.waiting.add(claim);
      onEnd(() => {
        this.waiting.delete(claim);
        this.admitted.delete(claim);
        this.admitNext();
      });
      this.admitNext();
    });
  }

  private admitNext(): void {
    let inUse = [...this.admitted].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const claim of this.waiting) {
      if ((inUse += claim.bytes) > BYTES_AT_ONCE) return;
      this.waiting.delete(claim);
      this.admitted.add(claim);
      claim.admit();
    }
  }
}
