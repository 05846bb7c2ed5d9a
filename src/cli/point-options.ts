import { Option } from 'commander';
import { usageError } from './exit.js';
import { asNumber } from './options.js';

/** The flags that name a point in a cluster's history. */
export interface PointOptions {
  time?: string;
  revision?: number;
  latest?: boolean;
}

export const timeOption = (): Option =>
  new Option('--time <time>', 'as of this time, such as 2026-12-31T14:31:00Z, "14:31 UTC" or "20m ago"');
export const revisionOption = (): Option =>
  new Option('--revision <number>', 'as of this revision').argParser(asNumber);

/** For a command whose argument is a backup, or with one of these flags a cluster that has a log. */
export const logPointOptions = (): Option[] => [
  timeOption(),
  revisionOption(),
  new Option('--latest', 'as of the end of the log'),
];

export function namesLogPoint({ time, revision, latest }: PointOptions): boolean {
  const given = [time, revision, latest].filter((value) => value !== undefined);
  if (given.length > 1) throw usageError('Give one of --time, --revision and --latest.');
  return given.length === 1;
}

export function pointQuery({ time, revision }: PointOptions): Record<string, string | undefined> {
  return { time, revision: revision?.toString() };
}

/** The fields that the flags set, below `parent` if there is one. */
export function pointFlagPaths(parent = ''): Record<string, string> {
  return { '--time': `${parent}time`, '--revision': `${parent}revision` };
}
