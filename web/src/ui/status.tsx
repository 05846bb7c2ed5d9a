import { CircleCheck, CircleDashed, CircleDot, OctagonX, TriangleAlert, type LucideIcon } from 'lucide-react';
import { createContext, use, type ReactNode } from 'react';
import { inWords } from './format';

export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'neutral';

export const ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  warn: TriangleAlert,
  bad: OctagonX,
  busy: CircleDot,
  neutral: CircleDashed,
};

const WORDS: Record<Exclude<Tone, 'neutral'>, string[]> = {
  good: ['Healthy', 'Ready', 'Reachable', 'Completed', 'Complete', 'Passed', 'Bound', 'Succeeded', 'ok'],
  warn: ['Degraded', 'NotReady', 'Not ready', 'Unselected', 'Deferred', 'Empty', 'Terminating', 'warning'],
  bad: ['Unavailable', 'Unreachable', 'Failed', 'Refused', 'Halted', 'critical'],
  busy: ['Pending', 'Creating', 'Updating', 'Deleting', 'Running', 'Progressing', 'BackingUp'],
};

/** The tone of one of the API's words for a state. */
export function toneOf(word: string): Tone {
  return (Object.entries(WORDS).find(([, words]) => words.includes(word))?.[0] as Tone | undefined) ?? 'neutral';
}

/** Where this context is true, the data is too old to be shown as good news. */
export const StaleContext = createContext(false);

/** Colour always comes with a shape and a word. */
export function Status({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): ReactNode {
  const outdated = use(StaleContext) && tone === 'good';
  const shown = outdated ? 'neutral' : tone;
  const Icon = ICONS[shown];
  const text = inWords(word);
  return (
    <span className="status" data-tone={shown}>
      <Icon />
      {outdated ? `Was ${text.toLowerCase()}` : text.charAt(0).toUpperCase() + text.slice(1)}
    </span>
  );
}
