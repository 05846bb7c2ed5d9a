import { createInterface } from 'node:readline';
import { CommandError } from './exit.js';
import { plain } from './text.js';

export interface Consent {
  yes?: boolean;
}

/** A question needs someone to see it, as well as someone to answer. */
export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Only for a terminal. Ctrl-C and Ctrl-D give an empty answer. */
export function ask(question: string, { hidden = false } = {}): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output: hidden ? undefined : process.stderr, terminal: true });
  return new Promise((resolve) => {
    let answer: string | undefined;
    prompt.once('close', () => {
      if (hidden || answer === undefined) process.stderr.write('\n');
      resolve(answer?.trim() ?? '');
    });
    if (hidden) process.stderr.write(plain(question));
    prompt.question(plain(question), (line) => {
      answer = line;
      prompt.close();
    });
  });
}

/** Returns only with consent to what `warning` says. For what cannot be made good again, a `name` must be typed. */
export async function requireConsent(warning: string, { yes }: Consent, name?: string): Promise<void> {
  if (yes) return;
  if (!canAsk()) throw new CommandError(`${warning} Add --yes to go on. Nothing was changed.`);
  const answer = await ask(`${warning} ${name ? `Type "${name}" to go on:` : 'Go on? [y/N]'} `);
  if (name ? answer !== name : !/^y(es)?$/i.test(answer)) throw new CommandError('Not confirmed. Nothing was changed.');
}
