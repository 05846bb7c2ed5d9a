import type { Member } from '../api/types';
import type { Tone } from '../ui/status';

/** A member that has yet to start has no name. */
export function nameOf({ name, id }: Member): string {
  return name || id;
}

export function stateOf({ healthy, alarms }: Member, isKnown: boolean): { word: string; tone: Tone } {
  if (!isKnown) return { word: 'Unknown', tone: 'neutral' };
  if (alarms.length > 0) return { word: alarms.join(', '), tone: 'bad' };
  return healthy ? { word: 'Healthy', tone: 'good' } : { word: 'Down', tone: 'bad' };
}
