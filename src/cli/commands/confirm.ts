import { findCondition } from '../../resources/conditions.js';
import { Api, type ServerOptions } from '../api.js';
import { CommandError } from '../exit.js';
import { print } from '../output.js';
import { describeTarget, parseName, pathOf } from '../targets.js';
import { deadlineOf, waitFor, type Goal } from '../waiting.js';

const CAUGHT_UP: Goal = ({ status }) => {
  const { reason, message } = findCondition(status.conditions, 'Synced') ?? {};
  if (reason === 'AdoptionMismatch') throw new CommandError(`${message} The hub catches up as soon as the spec fits.`);
  return reason === 'DownstreamAhead' || reason === 'Pending' ? 'Catching up with what runs' : undefined;
};

export async function confirm(
  name: string,
  options: ServerOptions & { namespace?: string; timeout: string },
): Promise<void> {
  const [api, deadline] = [new Api(options), deadlineOf(options.timeout)];
  const target = { plural: 'clusters', ...parseName(name, options.namespace) } as const;
  await api.call('POST', `${pathOf(target)}/confirm`);
  await waitFor(api, target, CAUGHT_UP, deadline);
  print(`${describeTarget(target)} confirmed`);
}
