/** Coloured text. The colour is added only on output, so that the text can be stripped of escape codes first. */
export interface Tinted {
  words: string;
  colour: keyof typeof COLOUR_CODES;
}

export type Text = string | Tinted | Text[];

const COLOUR_CODES = { red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 };

const STATES: Record<Tinted['colour'], string[]> = {
  green: ['healthy', 'ok', 'ready', 'running', 'complete', 'completed', 'passed', 'reachable'],
  cyan: ['pending', 'creating', 'updating', 'deleting', 'backingup', 'progressing', 'waiting'],
  yellow: ['degraded', 'warning', 'notready', 'cancelled', 'paused', 'deferred', 'empty'],
  red: ['unavailable', 'critical', 'failed', 'halted', 'refused', 'unreachable'],
  magenta: ['unknown'],
};

/** `words`, in the colour of a health, a severity or a phase. */
export function tinted(state: string, words = state): string | Tinted {
  const colours = Object.keys(STATES) as Tinted['colour'][];
  const colour = colours.find((one) => STATES[one].includes(state.toLowerCase()));
  return colour ? { words, colour } : words;
}

export function joinText(parts: Text[], separator: string): Text {
  return parts.map((part, index) => (index === 0 ? part : [separator, part]));
}

/** Blanks control and bidi characters, so that text from a server or a user cannot steer the terminal. */
export function sanitise(text: string): string {
  return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

export function takesColour({ isTTY }: { isTTY?: boolean }, env: NodeJS.ProcessEnv = process.env): boolean {
  return isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
}

export function renderText(text: Text, inColour: boolean): string {
  if (typeof text === 'string') return sanitise(text);
  if (Array.isArray(text)) return text.map((part) => renderText(part, inColour)).join('');
  return inColour ? `\x1b[${COLOUR_CODES[text.colour]}m${sanitise(text.words)}\x1b[39m` : sanitise(text.words);
}
