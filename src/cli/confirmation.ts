import { createInterface } from 'node:readline';
import { CommandError } from './exit.js';
import { sanitise } from './text.js';

export interface ConsentOptions {
  yes?: boolean;
}

/** A prompt needs a terminal on stderr to show it, and one on stdin to answer it. */
export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Prompts on the terminal, so check `canAsk` first. Ctrl-C and Ctrl-D give an empty answer. */
export function ask(question: string, { hidden = false } = {}): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output: hidden ? undefined : process.stderr, terminal: true });
  return new Promise((resolve) => {
    let answer: string | undefined;
    prompt.once('close', () => {
      if (hidden || answer === undefined) process.stderr.write('\n');
      resolve(answer?.trim() ?? '');
    });
    if (hidden) process.stderr.write(sanitise(question));
    prompt.question(sanitise(question), (line) => {
      answer = line;
      prompt.close();
    });
  });
}

/** Throws unless the user agrees to `warning`. For an irreversible action, pass a `name` that must be typed. */
export async function requireConsent(warning: string, { yes }: ConsentOptions, name?: string): Promise<void> {
  if (yes) return;
  if (!canAsk()) throw new CommandError(`${warning} Add --yes to go on. Nothing was changed.`);
  const answer = await ask(`${warning} ${name ? `Type "${name}" to go on:` : 'Go on? [y/N]'} `);
  if (name ? answer !== name : !/^y(es)?$/i.test(answer)) throw new CommandError('Not confirmed. Nothing was changed.');
}
