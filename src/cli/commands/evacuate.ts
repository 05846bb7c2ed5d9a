import type { Evacuation, Evacuee } from '../../api/evacuation.js';
import { parseJson } from '../../lib/json.js';
import { pause } from '../../lib/time.js';
import { Api, HubUnreachable } from '../api.js';
import { canAsk, requireConsent, type ConsentOptions } from '../confirmation.js';
import { rethrowInFlagTerms, type RunOptions } from '../create-and-follow.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { contextPath, idOf } from '../object-ref.js';
import { warningLines } from '../operation-output.js';
import { printResult, printStderr } from '../output.js';
import { formatTable, type Cell } from '../table-layout.js';
import { joinText, tinted, type Text } from '../text.js';
import { deadlineOf } from '../waiting.js';

interface EvacuateOptions extends RunOptions, ConsentOptions {
  to?: string;
  confirm?: string;
  concurrency?: unknown;
  priorityLabel?: string;
  priorityOrder?: string;
  storageClass?: string;
  mode?: string;
  network?: string;
  serviceAnnotations?: string;
  follow?: boolean;
  cancel?: boolean;
}

const POLL_MS = 500;
const PLANNED: Partial<Record<Evacuee['phase'], string>> = { Pending: 'Goes', Failed: 'Refused' };
const FLAGS = {
  '--to': 'to',
  '--confirm': 'confirm',
  '--concurrency': 'concurrency',
  '--priority-label': 'priorityLabel',
  '--priority-order': 'priorityOrder',
  '--storage-class': 'spec.storage.storageClassName',
  '--service-annotations': 'serviceAnnotations',
};

function requestOf(options: EvacuateOptions): object {
  const { to, confirm, concurrency, priorityLabel, priorityOrder, storageClass, network, serviceAnnotations } = options;
  if (!to) throw usageError('Say where the clusters are to run, with --to CONTEXT.');
  return {
    to,
    confirm,
    concurrency,
    priorityLabel,
    priorityOrder: priorityOrder?.split(',').map((word) => word.trim()),
    spec: storageClass === undefined ? undefined : { storage: { storageClassName: storageClass } },
    mode: options.mode,
    network,
    serviceAnnotations: serviceAnnotations && (parseJson(serviceAnnotations) ?? serviceAnnotations),
  };
}

function describe(evacuation: Evacuation): Text {
  const { context, request, phase, message, clusters } = evacuation;
  const isPlan = phase === 'Planned';
  const stateOf = (one: Evacuee): Cell => (isPlan && PLANNED[one.phase]) || tinted(one.phase);
  const rows = clusters.map((one) => [idOf(one), one.priority, one.type, stateOf(one), one.message]);
  const table =
    clusters.length > 0 ? ['', formatTable([['CLUSTER', 'PRIORITY', 'BY', 'STATE', 'MESSAGE'], ...rows])] : [];
  const verdict = `The evacuation of ${context} to ${request.to} ${phase === 'Failed' ? 'has' : 'is'} ${phase.toLowerCase()}. ${message}`;
  return joinText([verdict, ...table, ...(isPlan ? warningLines(evacuation) : [])], '\n');
}

/** Resolves to the value of `confirm`. A plan of moves alone gets none, so that no failover can take their place. */
async function confirmPlan(plan: Evacuation, options: EvacuateOptions): Promise<string | undefined> {
  const { context, clusters } = plan;
  printStderr(describe(plan));
  if (clusters.length === 0) return undefined;
  if (clusters.every(({ type }) => type !== 'Failover'))
    return requireConsent('This moves those clusters.', options).then(() => undefined);
  if (!options.yes && !canAsk()) throw new CommandError(`Add --confirm ${context} to go on. Nothing was changed.`);
  await requireConsent('This may lose writes.', options, context);
  return context;
}

/** Prints a line whenever a cluster begins or ends. Keeps polling through a restart of the hub. */
async function untilEnded(api: Api, path: string, first: Evacuation, deadline: number): Promise<Evacuation> {
  const shown = new Map<string, string>();
  for (let evacuation = first; ; await pause(POLL_MS)) {
    const { context, clusters, message, completionTime } = evacuation;
    const ended = clusters.filter(({ phase }) => phase !== 'Pending' && phase !== 'Running').length;
    for (const one of clusters.filter((each) => each.phase !== (shown.get(idOf(each)) ?? 'Pending'))) {
      const news = one.phase === 'Running' ? 'has begun' : `${one.phase.toLowerCase()}. ${one.message}`;
      printStderr(`[${ended}/${clusters.length}] ${one.type ? `${one.type} of ` : ''}${idOf(one)} ${news}`);
      shown.set(idOf(one), one.phase);
    }
    if (completionTime) return evacuation;
    if (Date.now() >= deadline)
      throw new CommandError(
        `Timed out. ${message} It goes on. Run etcdhub context evacuate ${context} --follow`,
        EXIT.notReady,
      );
    evacuation = await api.call<Evacuation>('GET', path).catch((error: unknown) => {
      if (!(error instanceof HubUnreachable)) throw error;
      return evacuation;
    });
  }
}

async function begin(api: Api, path: string, options: EvacuateOptions): Promise<Evacuation> {
  if (options.cancel) return api.call('POST', `${path}/cancel`);
  if (options.follow) return api.call('GET', path);
  const request = requestOf(options);
  const post = (body: object, dryRun?: boolean): Promise<Evacuation> =>
    api.call<Evacuation>('POST', path, { body, query: { dryRun } }).catch(rethrowInFlagTerms(FLAGS));
  if (options.dryRun) return post(request, true);
  const started = await post({
    ...request,
    confirm: options.confirm ?? (await confirmPlan(await post(request, true), options)),
  });
  if (options.confirm) for (const line of warningLines(started)) printStderr(line);
  if (options.wait) printStderr('The evacuation has begun. It goes on if you stop following it.');
  return started;
}

export async function evacuate(context: string, options: EvacuateOptions): Promise<void> {
  const [api, path, deadline] = [new Api(options), `${contextPath(context)}/evacuation`, deadlineOf(options.timeout)];
  const first = await begin(api, path, options);
  const last = options.wait && !options.dryRun ? await untilEnded(api, path, first, deadline) : first;
  await printResult(options, last, describe(last));
  if (last.phase === 'Failed' || (last.phase === 'Cancelled' && !options.cancel))
    throw new CommandError(`Some clusters have not left ${context}. Remove the causes, and run this again.`);
}
