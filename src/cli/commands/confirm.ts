import { Reason } from '../../api/reason.js';
import { Api, type ChangeFlags } from '../api.js';
import { conditionOf } from '../conditions.js';
import { CommandError } from '../exit.js';
import { apiPathOf, describeObjectRef, parseObjectRef } from '../object-ref.js';
import { dryRunMark, print } from '../output.js';
import { deadlineOf, waitFor, type WaitGoal } from '../waiting.js';

const CAUGHT_UP: WaitGoal = ({ status }) => {
  const { reason, message } = conditionOf(status, 'Synced') ?? {};
  if (reason === Reason.AdoptionMismatch)
    throw new CommandError(`${message} The hub catches up as soon as the spec fits.`);
  return reason === 'DownstreamAhead' || reason === 'Pending' ? 'Catching up with what runs' : undefined;
};

export async function confirm(name: string, options: ChangeFlags & { timeout: string }): Promise<void> {
  const [api, deadline] = [new Api(options), deadlineOf(options.timeout)];
  const target = parseObjectRef('clusters', name, options.namespace);
  await api.call('POST', `${apiPathOf(target)}/confirm`, { query: { dryRun: options.dryRun } });
  if (!options.dryRun) await waitFor(api, target, CAUGHT_UP, deadline);
  print(`${describeObjectRef(target)} confirmed${dryRunMark(options)}`);
}
