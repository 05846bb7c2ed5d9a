import { Api, type ServerOptions } from '../api.js';
import { conditionOf } from '../conditions.js';
import { CommandError } from '../exit.js';
import { dryRunMark, print } from '../output.js';
import { describeTarget, parseTarget, pathOf } from '../targets.js';
import { deadlineOf, waitFor, type Goal } from '../waiting.js';

const CAUGHT_UP: Goal = ({ status }) => {
  const { reason, message } = conditionOf(status, 'Synced') ?? {};
  if (reason === 'AdoptionMismatch') throw new CommandError(`${message} The hub catches up as soon as the spec fits.`);
  return reason === 'DownstreamAhead' || reason === 'Pending' ? 'Catching up with what runs' : undefined;
};

export async function confirm(
  name: string,
  options: ServerOptions & { namespace?: string; timeout: string; dryRun?: boolean },
): Promise<void> {
  const [api, deadline] = [new Api(options), deadlineOf(options.timeout)];
  const target = parseTarget('clusters', name, options.namespace);
  await api.call('POST', `${pathOf(target)}/confirm`, { query: { dryRun: options.dryRun } });
  if (!options.dryRun) await waitFor(api, target, CAUGHT_UP, deadline);
  print(`${describeTarget(target)} confirmed${dryRunMark(options)}`);
}
