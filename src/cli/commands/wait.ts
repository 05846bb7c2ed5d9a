import { Api } from '../api.js';
import { CommandError, usageError } from '../exit.js';
import { describeObjectRef } from '../object-ref.js';
import { print, printStderr } from '../output.js';
import { selectTargets, type SelectionOptions } from '../selection.js';
import { deadlineOf, parseGoal, UNTIL_DELETED, waitFor } from '../waiting.js';

export interface WaitOptions extends SelectionOptions {
  for: string;
  timeout: string;
}

export async function waitCommand(words: string[], options: WaitOptions): Promise<void> {
  const goal = parseGoal(options.for);
  const deadline = deadlineOf(options.timeout);
  const { targets: selected, ifEmpty } = await selectTargets(words, options);
  if (ifEmpty && selected.length === 0) {
    if (goal === UNTIL_DELETED) return printStderr(ifEmpty);
    throw new CommandError(ifEmpty);
  }
  const targets = selected.filter(({ plural }) => plural !== 'secrets');
  if (targets.length === 0) throw usageError('There is no cluster to wait for.');
  if (/^health=/i.test(options.for) && targets.some(({ plural }) => plural !== 'clusters'))
    throw usageError('Only a cluster has a health of its own. Wait --for ready.');
  const api = new Api(options);
  for (const target of targets) {
    await waitFor(api, target, goal, deadline);
    print(`${describeObjectRef(target)} ${options.for.includes('=') ? 'has' : 'is'} ${options.for}`);
  }
}
