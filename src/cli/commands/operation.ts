import type { Operation, OperationType } from '../../resources/operation.js';
import { pause } from '../../support/time.js';
import { Api, HubUnreachable, type ServerOptions } from '../api.js';
import { ask } from '../confirmation.js';
import { CommandError, EXIT } from '../exit.js';
import { describeOperation, describePlan, operationTable, subjectOf, warningLines } from '../operation-output.js';
import { print, printData, printList, remark, type OutputFormat } from '../output.js';
import { ProgressLine } from '../progress.js';
import { refusedFlags, type FlagPaths, type RunOptions } from '../running.js';
import { parseName, pathOf } from '../targets.js';
import { deadlineOf } from '../waiting.js';

type ShowOptions = ServerOptions & { namespace?: string; output: OutputFormat };

const POLL_MS = 250;

function pathOfOperation(id: string): string {
  return `/operations/${encodeURIComponent(id)}`;
}

function operationsOf(cluster: string, namespace: string | undefined): string {
  return `${pathOf({ plural: 'clusters', ...parseName(cluster, namespace) })}/operations`;
}

/** Reports each step on the way, and outlasts a restart of the hub. */
async function untilEnded(api: Api, first: Operation, deadline: number): Promise<Operation> {
  const lines = first.steps.map((_step, index) => new ProgressLine(`[${index + 1}/${first.steps.length}]`));
  let [operation, begun, ended] = [first, 0, 0];
  for (; ; await pause(POLL_MS)) {
    const { id = '', steps, progress, message, completionTime } = operation;
    for (const [index, step] of steps.entries()) {
      if (step.phase !== 'Pending' && index >= begun) lines[begun++]?.say(step.description);
      if (step.phase === 'Completed' && index >= ended) lines[ended++]?.say(step.message ?? 'Done');
    }
    const line = lines[ended];
    if (completionTime || Date.now() >= deadline) line?.clear();
    if (completionTime) return operation;
    if (Date.now() >= deadline)
      throw new CommandError(`Timed out: ${message}. It goes on. Run etcdhub operation follow ${id}`, EXIT.notReady);
    if (progress) line?.draw(progress);
    else if (steps[ended]?.message) line?.say(steps[ended]?.message ?? '');
    operation = await api.call<Operation>('GET', pathOfOperation(id)).catch((error: unknown) => {
      if (!(error instanceof HubUnreachable)) throw error;
      line?.say(error.message);
      return { ...operation, progress: undefined, steps: steps.map((step) => ({ ...step, message: undefined })) };
    });
  }
}

async function report(operation: Operation, output: OutputFormat, hoped: Operation['phase']): Promise<void> {
  const { phase, message, completionTime, id } = operation;
  if (output !== 'table') await printData(output, operation);
  if (completionTime && phase !== hoped)
    throw new CommandError(
      `${subjectOf(operation)} ${phase === 'Cancelled' ? 'was cancelled' : phase.toLowerCase()}. ${message}`,
    );
  if (output === 'table')
    print(completionTime ? `${subjectOf(operation)} ${phase.toLowerCase()}. ${message}` : `${id}`);
}

async function confirmRecovery(plan: Operation): Promise<string> {
  remark(describePlan(plan));
  if (process.stdin.isTTY) return ask("Type the cluster's name to go on: ");
  throw new CommandError(`Add --confirm ${plan.cluster} to go on. Nothing was changed.`);
}

export async function start(
  cluster: string,
  request: { type: OperationType; confirm?: string },
  flags: FlagPaths,
  options: RunOptions & { dryRun?: boolean },
): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const api = new Api(options);
  const post = (body: object, dryRun?: boolean): Promise<Operation> =>
    api
      .call<Operation>('POST', operationsOf(cluster, options.namespace), { body, query: { dryRun } })
      .catch(refusedFlags(flags));
  if (options.dryRun) {
    const plan = await post(request, true);
    return options.output === 'table' ? print(describePlan(plan)) : printData(options.output, plan);
  }
  const plan = request.type === 'RecoverQuorum' && request.confirm === undefined && (await post(request, true));
  // The survivor is the one whose figures were shown.
  const started = await post(plan ? { ...plan.request, confirm: await confirmRecovery(plan) } : request);
  if (!plan) for (const line of warningLines(started)) remark(line);
  if (options.wait) remark(`Operation ${started.id} has begun. It goes on if you stop following it.`);
  await report(options.wait ? await untilEnded(api, started, deadline) : started, options.output, 'Completed');
}

export async function list(cluster: string | undefined, options: ShowOptions): Promise<void> {
  const { namespace, output } = options;
  const api = new Api(options);
  const items = await (cluster
    ? api.listAll<Operation>(operationsOf(cluster, namespace))
    : api.listAll<Operation>('/operations', { namespace }));
  await printList(output, items, operationTable, 'operations');
}

export async function show(id: string, options: ShowOptions): Promise<void> {
  const operation = await new Api(options).call<Operation>('GET', pathOfOperation(id));
  if (options.output === 'table') print(describeOperation(operation));
  else await printData(options.output, operation);
}

export async function follow(id: string, options: Omit<RunOptions, 'wait'>): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const api = new Api(options);
  await report(
    await untilEnded(api, await api.call('GET', pathOfOperation(id)), deadline),
    options.output,
    'Completed',
  );
}

export async function cancel(id: string, options: RunOptions): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const api = new Api(options);
  const asked = await api.call<Operation>('POST', `${pathOfOperation(id)}/cancel`);
  await report(options.wait ? await untilEnded(api, asked, deadline) : asked, options.output, 'Cancelled');
}
