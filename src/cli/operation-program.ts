import { Option, type Command } from 'commander';
import type { OperationType } from '../api/operation.js';
import { mergePatch, nestedIn } from '../lib/json.js';
import { MOVE_OPTIONS, MOVE_PATHS } from './move-options.js';
import {
  asNumber,
  clientCommand,
  dryRun,
  fleetScope,
  listOutput,
  namespace,
  output,
  run,
  selector,
  timeout,
  watch,
  yes,
} from './options.js';

interface OperationCommand {
  type: OperationType;
  /** The command and its arguments. A second argument sets the request field of the same name. */
  usage: string;
  description: string;
  /** A warning in the help of a command that can destroy something. Such a command also takes `--yes`. */
  caution?: string;
  /** Each option sets the request field of the same name, unless `paths` maps its flag to another. */
  options?: Option[];
  paths?: Record<string, string>;
}

const OPERATION_COMMANDS: OperationCommand[] = [
  {
    type: 'Defragment',
    usage: 'defragment <cluster> [member]',
    description: 'give unused space back, one member at a time',
  },
  {
    type: 'Compact',
    usage: 'compact <cluster>',
    description: 'drop the history of the keys',
    caution: 'Asks first.',
    options: [
      new Option('--revision <number>', 'keep this one and later ones; by default the current one').argParser(asNumber),
    ],
  },
  { type: 'MoveLeader', usage: 'move-leader <cluster> [member]', description: 'make another member the leader' },
  {
    type: 'ReclaimSpace',
    usage: 'reclaim-space <cluster>',
    description: 'take a cluster from a NOSPACE alarm back to writing',
    caution: 'Drops the history of the keys, and so asks first.',
  },
  {
    type: 'Upgrade',
    usage: 'upgrade <cluster> [version]',
    description: 'set spec.version of a native cluster, and follow it',
  },
  {
    type: 'ReplaceMember',
    usage: 'replace-member <cluster> <member>',
    description: 'replace a member of a native cluster with a new one',
    caution: 'Asks first, unless the volume is kept.',
    options: [
      new Option('--remove-first', 'for a healthy member whose successor has no room until it has gone'),
      new Option('--keep-volume', 'set its volume claim aside instead of deleting it'),
    ],
  },
  {
    type: 'RecoverQuorum',
    usage: 'recover-quorum <cluster>',
    description: 'start a native cluster again whose quorum is gone for good',
    caution: 'May lose writes, and so asks first.',
    options: [
      new Option('--member <member>', 'the survivor to go on from; by default the one that is furthest ahead'),
      new Option('--backup <backup-name>', 'go on from this backup instead'),
      new Option('--confirm <name>', "the cluster's name; a terminal asks for it"),
    ],
  },
  {
    type: 'RotateCertificates',
    usage: 'rotate-certificates <cluster>',
    description: 'give a native cluster a new CA and new certificates',
    caution: 'Asks first if there is no overlap, and with --cut-off.',
    options: [
      new Option('--overlap <duration>', 'how long the old CA stays trusted; by default 7d'),
      new Option('--cut-off', 'after the overlap, stop serving applications that know only an earlier CA'),
    ],
  },
  {
    type: 'Move',
    usage: 'move <cluster>',
    description: 'move a cluster to another context, or off its operator',
    caution: 'Asks first if it must stop writes, unless --mode says so.',
    options: MOVE_OPTIONS,
    paths: MOVE_PATHS,
  },
  {
    type: 'Release',
    usage: 'release <cluster>',
    description: 'let go of the source that a move has left behind',
    caution: 'Deletes its volumes, and so asks first.',
    options: [new Option('--keep-data', 'only forget it, and leave its volume claims')],
  },
];

const following = (): Option[] => [new Option('--no-wait', 'return at once'), timeout('2h'), output()];

function addOperationCommand(program: Command, definition: OperationCommand): void {
  const { type, usage, description, caution, options = [], paths = {} } = definition;
  const pathOf = (option: Option): string => paths[option.long ?? ''] ?? option.attributeName();
  const command = clientCommand(
    program,
    usage,
    caution ? `${description}. ${caution}` : description,
    options,
    caution ? yes() : [],
    dryRun('show the plan, and start nothing'),
    namespace(),
    following(),
  );
  command.summary(description).action(async () => {
    const [cluster = '', second] = command.args;
    const given = command.opts();
    const fields = options
      .filter((option) => given[option.attributeName()] !== undefined)
      .map((option) => nestedIn(pathOf(option).split('.'), given[option.attributeName()]))
      .reduce(mergePatch, {});
    const argument = command.registeredArguments[1]?.name();
    const request = { type, ...(argument && { [argument]: second }), ...(fields as object) };
    // A problem inside a JSON value is reported by its field's path, not by the flag.
    const plain = options.filter((option) => !option.flags.endsWith('<json>'));
    const flags = Object.fromEntries(plain.map((option) => [option.long ?? '', pathOf(option)]));
    await (await import('./commands/operation.js')).start(cluster, request, flags, command.opts());
  });
}

export function addOperationCommands(program: Command): void {
  for (const definition of OPERATION_COMMANDS) addOperationCommand(program, definition);
  const operation = program.command('operation').description('list, follow, resume and cancel operations');
  clientCommand(
    operation,
    'list [cluster]',
    'list the operations of a cluster, or of the fleet',
    fleetScope(),
    selector('only those of clusters with these labels'),
    watch(),
    listOutput(),
  ).action(run(() => import('./commands/operation-list.js'), 'listOperations'));
  clientCommand(operation, 'show <id>', 'show one, with its steps', output()).action(
    run(() => import('./commands/operation.js'), 'show'),
  );
  clientCommand(operation, 'follow <id>', 'follow one to its end', timeout('2h'), output()).action(
    run(() => import('./commands/operation.js'), 'follow'),
  );
  clientCommand(operation, 'resume <id>', 'let one go past its pause', following()).action(
    run(() => import('./commands/operation.js'), 'resume'),
  );
  clientCommand(operation, 'cancel <id>', 'stop one before its next step', following()).action(
    run(() => import('./commands/operation.js'), 'cancel'),
  );
}
