import { AnotherMember } from './errors.js';

/** A Service that picks one of seven members at random misses a given one this often once in 500 searches. */
const MAX_TRIES = 40;
/** After this many answers from one member, the address is taken to be that member's own. */
const TRIES_WITHOUT_CHANGE = 12;

/** Repeats `ask`, which uses a new connection each time, for as long as it throws `AnotherMember`. */
export async function askUntilMember<Reply>(ask: () => Promise<Reply>, mayTryAgain: () => boolean): Promise<Reply> {
  const seen = new Set<string>();
  for (let tries = 1; ; tries += 1) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof AnotherMember)) throw error;
      seen.add(error.memberId);
      if (tries >= (seen.size > 1 ? MAX_TRIES : TRIES_WITHOUT_CHANGE) || !mayTryAgain()) throw error;
    }
  }
}
