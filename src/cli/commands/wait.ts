import { Api, type ServerOptions } from '../api.js';
import { usageError } from '../exit.js';
import { print } from '../output.js';
import { selectTargets, type Selection } from '../selection.js';
import { describeTarget } from '../targets.js';
import { deadlineOf, parseGoal, waitFor } from '../waiting.js';

export interface WaitOptions extends ServerOptions, Selection {
  for: string;
  timeout: string;
}

export async function wait(words: string[], options: WaitOptions): Promise<void> {
  const goal = parseGoal(options.for);
  const deadline = deadlineOf(options.timeout);
  const targets = (await selectTargets(words, options)).filter(({ plural }) => plural !== 'secrets');
  if (targets.length === 0) throw usageError('There is no cluster to wait for.');
  if (/^health=/i.test(options.for) && targets.some(({ plural }) => plural !== 'clusters'))
    throw usageError('Only a cluster has a health of its own. Wait --for ready.');
  const api = new Api(options);
  for (const target of targets) {
    await waitFor(api, target, goal, deadline);
    print(`${describeTarget(target)} ${options.for.includes('=') ? 'has' : 'is'} ${options.for}`);
  }
}
