import type { Operation, OperationType } from '../../api/operation.js';
import { parseDurationMs, pause } from '../../lib/time.js';
import { Api, HubUnreachable, type ServerOptions } from '../api.js';
import { canAsk, requireConsent, type ConsentOptions } from '../confirmation.js';
import { rethrowInFlagTerms, type FlagPaths, type RunOptions } from '../create-and-follow.js';
import { CommandError, EXIT } from '../exit.js';
import { apiPathOf, parseObjectRef } from '../object-ref.js';
import { describeOperation, describePlan, subjectOf, warningLines } from '../operation-output.js';
import { print, printData, printResult, printStderr, type OutputFormat } from '../output.js';
import { ProgressLine } from '../progress.js';
import { deadlineOf, timeoutMsOf } from '../waiting.js';

interface Request {
  backup?: string;
  type: OperationType;
  confirm?: string;
  keepVolume?: boolean;
  keepData?: boolean;
  overlap?: string;
  cutOff?: boolean;
  mode?: string;
}

const POLL_MS = 250;
const CONFIRMED_BY_NAME: OperationType[] = ['RecoverQuorum', 'Rewind', 'Failover'];

function pathOfOperation(id: string): string {
  return `/operations/${encodeURIComponent(id)}`;
}

function isPaused({ reason }: Operation): boolean {
  return reason === 'AwaitingResume';
}

/** Prints each step until the operation ends or pauses. Keeps polling through a restart of the hub. */
async function untilEnded(api: Api, first: Operation, deadline: number): Promise<Operation> {
  const lines: ProgressLine[] = [];
  let [operation, begun, ended] = [first, 0, 0];
  for (; ; await pause(POLL_MS)) {
    const { id = '', steps, progress, message, completionTime } = operation;
    for (const [index, step] of steps.entries()) {
      // A retry adds steps.
      if (index >= begun) lines[index] = new ProgressLine(`[${index + 1}/${steps.length}]`);
      if (step.phase !== 'Pending' && index >= begun) lines[begun++]?.say(step.description);
      if (step.phase === 'Completed' && index >= ended) lines[ended++]?.say(step.message ?? 'Done');
    }
    const line = lines[ended];
    const isOver = completionTime !== undefined || isPaused(operation);
    if (isOver || Date.now() >= deadline) line?.clear();
    if (isOver) return operation;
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

async function report(operation: Operation, output: OutputFormat, expectedPhase: Operation['phase']): Promise<void> {
  const { phase, message, completionTime, id } = operation;
  if (output !== 'table') await printData(output, operation);
  if (completionTime && phase !== expectedPhase)
    throw new CommandError(
      `${subjectOf(operation)} ${phase === 'Cancelled' ? 'was cancelled' : phase.toLowerCase()}. ${message}`,
    );
  if (output !== 'table') return;
  if (completionTime) print(`${subjectOf(operation)} ${phase.toLowerCase()}. ${message}`);
  else print(isPaused(operation) ? `${subjectOf(operation)} has paused. ${message}` : `${id}`);
}

/** Whether the request loses something for good: history, a volume, writes, or the applications' access. */
function isDestructive({ type, keepVolume, keepData, overlap = '', cutOff, confirm, mode }: Request): boolean {
  if (type === 'Release') return !keepData;
  if (type === 'ReplaceMember') return !keepVolume;
  if (type === 'RotateCertificates') return cutOff === true || parseDurationMs(overlap) === 0;
  if (CONFIRMED_BY_NAME.includes(type)) return confirm === undefined;
  if (type === 'RestoreKeys') return mode === 'Exact';
  return type === 'Compact' || type === 'ReclaimSpace';
}

const STAKES: Partial<Record<Operation['type'], string>> = {
  Move: 'This stops writes for a while.',
  Rewind: 'This stops the cluster for a while.',
  Failover: 'This may lose writes.',
  RestoreKeys: 'This overwrites and deletes keys.',
};

/** Shows the plan and asks for consent. Returns the plan's request, with the revision or survivor the hub chose. */
async function confirmPlan(plan: Operation, consent: ConsentOptions): Promise<object> {
  printStderr(describePlan(plan));
  if (!CONFIRMED_BY_NAME.includes(plan.type)) {
    await requireConsent(STAKES[plan.type] ?? 'This cannot be undone.', consent);
    return plan.request;
  }
  if (!consent.yes && !canAsk()) throw new CommandError(`Add --confirm ${plan.cluster} to go on. Nothing was changed.`);
  await requireConsent(STAKES[plan.type] ?? 'This cannot be undone.', consent, plan.cluster);
  return { ...plan.request, confirm: plan.cluster };
}

export async function start(
  cluster: string,
  request: Request,
  flags: FlagPaths,
  options: RunOptions & ConsentOptions,
): Promise<void> {
  const timeoutMs = timeoutMsOf(options.timeout);
  const target = parseObjectRef('clusters', cluster, options.namespace);
  const path = `${apiPathOf(target)}/operations`;
  // Other commands take a backup as NAMESPACE/NAME, and lists show it so.
  request.backup &&= request.backup.replace(`${target.namespace}/`, '');
  const api = new Api(options);
  const post = (body: object, dryRun?: boolean): Promise<Operation> =>
    api.call<Operation>('POST', path, { body, query: { dryRun } }).catch(rethrowInFlagTerms(flags));
  if (options.dryRun) {
    const plan = await post(request, true);
    return printResult(options, plan, describePlan(plan));
  }
  const mayStopWrites = request.type === 'Move' && !request.mode;
  const shown = (isDestructive(request) || mayStopWrites) && (await post(request, true));
  const plan = shown && shown.request.mode !== 'Live' && shown;
  const started = await post(plan ? await confirmPlan(plan, options) : request);
  const deadline = Date.now() + timeoutMs;
  if (!plan) for (const line of warningLines(started)) printStderr(line);
  if (options.wait) printStderr(`Operation ${started.id} has begun. It goes on if you stop following it.`);
  await report(options.wait ? await untilEnded(api, started, deadline) : started, options.output, 'Completed');
}

export async function show(id: string, options: ServerOptions & { output: OutputFormat }): Promise<void> {
  const operation = await new Api(options).call<Operation>('GET', pathOfOperation(id));
  await printResult(options, operation, describeOperation(operation));
}

/** Follows the operation that a call returns, unless `--no-wait` is given. */
async function followReply(method: string, path: string, options: RunOptions, goal: Operation['phase']): Promise<void> {
  const [deadline, api] = [deadlineOf(options.timeout), new Api(options)];
  const operation = await api.call<Operation>(method, path);
  await report(options.wait ? await untilEnded(api, operation, deadline) : operation, options.output, goal);
}

export function follow(id: string, options: Omit<RunOptions, 'wait'>): Promise<void> {
  return followReply('GET', pathOfOperation(id), { ...options, wait: true }, 'Completed');
}

export function resume(id: string, options: RunOptions): Promise<void> {
  return followReply('POST', `${pathOfOperation(id)}/resume`, options, 'Completed');
}

export function cancel(id: string, options: RunOptions): Promise<void> {
  return followReply('POST', `${pathOfOperation(id)}/cancel`, options, 'Cancelled');
}
