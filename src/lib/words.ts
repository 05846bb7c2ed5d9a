import { closest, distance } from 'fastest-levenshtein';
import { fingerprint } from './json.js';

const LONGEST_QUOTED = 80;

/** A user's text inside a message: quoted, escaped and of bounded length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function listOf(items: readonly string[], most = 10): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Suggests the nearest choice where one is near, and otherwise lists them. */
export function suggest(given: string, choices: readonly string[]): string {
  if (given.length <= LONGEST_QUOTED && choices.length > 0) {
    const nearest = choices.find((choice) => choice.toLowerCase() === given.toLowerCase()) ?? closest(given, choices);
    if (distance(given.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, given.length / 3)) {
      return `Did you mean "${nearest}"?`;
    }
  }
  return choices.length > 0 ? `Use one of: ${listOf(choices, 20)}.` : 'Remove it.';
}

/** Ends a fragment from a library or a server with a full stop, so that another sentence can follow. */
export function sentence(text: string): string {
  const trimmed = text.trim();
  return /[.?!]$/.test(trimmed) ? trimmed : `${trimmed}.`;
}

const LONGEST_MESSAGE = 2000;

/** Text from a remote server, made fit for a condition or an event: bounded, and free of what Postgres refuses. */
export function storableText(text: string): string {
  return text.slice(0, LONGEST_MESSAGE).replace(/[\p{Cc}\p{Surrogate}]+/gu, ' ');
}

/** A name of at most `length` characters. Names that are cut stay distinct. */
export function shortName(name: string, length: number): string {
  return name.length <= length ? name : `${name.slice(0, length - 7)}-${fingerprint(name).slice(0, 6)}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** A rough duration, such as 45s, 12m, 5h or 3d. */
export function formatSpan(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const units = [
    ['d', 86_400],
    ['h', 3600],
    ['m', 60],
  ] as const;
  const [unit, size] = units.find(([, length]) => seconds >= 2 * length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}
