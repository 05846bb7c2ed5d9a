import { Option, type Command } from 'commander';
import type { OperationType } from '../api/operation.js';
import { mergePatch, nestedIn, parseJson } from '../lib/json.js';
import {
  anyCase,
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
import { revisionOption, timeOption } from './point-options.js';

const asJson = (text: string): unknown => parseJson(text) ?? text;

/** Each flag, by the request field that it sets. A flag for a nested field must follow the flag for its parent. */
const targetOptions = (): Record<string, Option> => ({
  spec: new Option('--spec <json>', 'fields of the spec that are to differ there, such as pod').argParser(asJson),
  'spec.targetNamespace': new Option('--to-namespace <name>', 'its namespace there; by default the same'),
  'spec.storage.storageClassName': new Option(
    '--storage-class <name>',
    "for its volumes there; '' is the default class",
  ),
  'spec.storage.size': new Option('--storage-size <quantity>', 'of each volume there'),
  'spec.expose.serviceName': new Option('--service-name <name>', "of the applications' Service there"),
  'spec.expose.type': new Option('--expose <type>', "of the applications' Service there").choices([
    'ClusterIP',
    'NodePort',
    'LoadBalancer',
  ]),
});

const MOVE_OPTIONS: Record<string, Option> = {
  context: new Option('--to-context <context>', 'by default the one that it is in'),
  provider: new Option('--to-provider <provider>', 'by default native'),
  mode: new Option('--mode <mode>', 'by default Live for a native cluster').choices(['Live', 'Snapshot']),
  ...targetOptions(),
  destination: new Option('--destination <json>', "of the backup, as in an EtcdBackup's spec").argParser(asJson),
  network: new Option(
    '--network <type>',
    'Live: the Services by which members reach each other; by default NodePort',
  ).choices(['NodePort', 'LoadBalancer', 'ClusterIP']),
  serviceAnnotations: new Option('--service-annotations <json>', 'Live: for those Services').argParser(asJson),
  pause: new Option('--pause', 'Live: stop before the last old member leaves, until "operation resume"'),
  'spec.size': new Option('--size <number>', 'Snapshot: its members there').argParser(asNumber),
  'spec.version': new Option('--etcd-version <version>', 'Snapshot: its version there'),
  attempts: new Option(
    '--attempts <number>',
    'Snapshot: how often to copy a source that changes; by default 3',
  ).argParser(asNumber),
  writeStopLimit: new Option(
    '--write-stop-limit <duration>',
    'Snapshot: undo the move after this long without writes; by default 15m at most',
  ),
  allowRestarts: new Option(
    '--allow-restarts',
    "Snapshot: go ahead although a liveness probe may restart the source's members",
  ),
};

const confirmOption = (): Option => new Option('--confirm <name>', "the cluster's name; a terminal asks for it");
const pastOptions = (): Record<string, Option> => ({
  time: timeOption(),
  revision: revisionOption(),
  backup: new Option('--backup <backup-name>', 'as in this backup'),
});

interface OperationCommand {
  /** The command and its arguments. A second argument sets the request field of the same name. */
  usage: string;
  description: string;
  /** A warning in the help of a command that can destroy something. Such a command also takes `--yes`. */
  caution?: string;
  /** Each flag, by the path of the request field that it sets. */
  options?: Record<string, Option>;
}

const OPERATION_COMMANDS: Record<OperationType, OperationCommand> = {
  Defragment: { usage: 'defragment <cluster> [member]', description: 'give unused space back, one member at a time' },
  Compact: {
    usage: 'compact <cluster>',
    description: 'drop the history of the keys',
    caution: 'Asks first.',
    options: {
      revision: new Option('--revision <number>', 'keep this one and later ones; by default the current one').argParser(
        asNumber,
      ),
    },
  },
  MoveLeader: { usage: 'move-leader <cluster> [member]', description: 'make another member the leader' },
  ReclaimSpace: {
    usage: 'reclaim-space <cluster>',
    description: 'take a cluster from a NOSPACE alarm back to writing',
    caution: 'Drops the history of the keys, and so asks first.',
  },
  Restart: {
    usage: 'restart <cluster> [member]',
    description: 'restart the members, one at a time',
    options: { onlyWatched: new Option('--only-watched', 'leave out those on which no watch is open') },
  },
  Upgrade: {
    usage: 'upgrade <cluster> [version]',
    description: 'set spec.version, take a backup, and follow the upgrade',
  },
  ReplaceMember: {
    usage: 'replace-member <cluster> <member>',
    description: 'replace a member with a new one',
    caution: 'Asks first, unless the volume is kept.',
    options: {
      removeFirst: new Option('--remove-first', 'for a healthy member whose successor has no room until it has gone'),
      keepVolume: new Option('--keep-volume', 'set its volume claim aside instead of deleting it'),
    },
  },
  RecoverQuorum: {
    usage: 'recover-quorum <cluster>',
    description: 'start a native cluster again whose quorum is gone for good',
    caution: 'May lose writes, and so asks first.',
    options: {
      member: new Option('--member <member>', 'the survivor to go on from; by default the one that is furthest ahead'),
      backup: new Option('--backup <backup-name>', 'go on from this backup instead'),
      confirm: confirmOption(),
    },
  },
  RestoreKeys: {
    usage: 'restore-keys <cluster>',
    description: 'put the keys under a prefix back as they were, in the running cluster',
    caution: 'With --mode Exact it overwrites and deletes keys, and so asks first.',
    options: {
      prefix: new Option('--prefix <prefix>', "the keys to put back; '' for all"),
      prefixBase64: new Option('--prefix-base64 <prefix>', 'the same, in base64'),
      kubernetesNamespace: new Option(
        '--kubernetes-namespace <name>',
        'of those keys, only this Kubernetes namespace and its objects',
      ),
      ...pastOptions(),
      mode: anyCase(new Option('--mode <mode>', 'Missing, the default, only makes keys that are gone'), [
        'Missing',
        'Exact',
      ]),
      endedLeases: anyCase(
        new Option('--ended-leases <action>', 'Skip, the default, leaves out a key whose lease has ended'),
        ['Skip', 'Detach'],
      ),
    },
  },
  Rewind: {
    usage: 'rewind <cluster>',
    description: 'take a native cluster back to an earlier point, at the same address',
    caution: 'Undoes every later write, and so asks first.',
    options: {
      ...pastOptions(),
      destination: new Option('--destination <json>', "of the backup before it, as in an EtcdBackup's spec").argParser(
        asJson,
      ),
      confirm: confirmOption(),
    },
  },
  RotateCertificates: {
    usage: 'rotate-certificates <cluster>',
    description: 'give a native cluster a new CA and new certificates',
    caution: 'Asks first if there is no overlap, and with --cut-off.',
    options: {
      overlap: new Option('--overlap <duration>', 'how long the old CA stays trusted; by default 7d'),
      cutOff: new Option('--cut-off', 'after the overlap, stop serving applications that know only an earlier CA'),
    },
  },
  Move: {
    usage: 'move <cluster>',
    description: 'move a cluster to another context, or off its operator',
    caution: 'Asks first if it must stop writes, unless --mode says so.',
    options: MOVE_OPTIONS,
  },
  Failover: {
    usage: 'failover <cluster>',
    description: 'bring a cluster whose context is lost up in another, from its log or last backup',
    caution: 'May lose writes, and so asks first.',
    options: {
      context: new Option('--to-context <context>', 'where it is to run').makeOptionMandatory(),
      ...targetOptions(),
      'spec.size': new Option('--size <number>', 'its members there').argParser(asNumber),
      'spec.version': new Option('--etcd-version <version>', 'its version there'),
      ...pastOptions(),
      confirm: confirmOption(),
    },
  },
  Release: {
    usage: 'release <cluster>',
    description: 'let go of what a move or a failover has left behind',
    caution: 'Deletes its volumes, and so asks first.',
    options: {
      keepData: new Option('--keep-data', 'only forget it, and leave its volume claims'),
      context: new Option('--context <name>', 'that of the old side, if there are several'),
    },
  },
};

const following = (): Option[] => [new Option('--no-wait', 'return at once'), timeout('2h'), output()];

function addOperationCommand(program: Command, type: OperationType): void {
  const { usage, description, caution, options = {} } = OPERATION_COMMANDS[type];
  const command = clientCommand(
    program,
    usage,
    caution ? `${description}. ${caution}` : description,
    Object.values(options),
    caution ? yes() : [],
    dryRun('show the plan, and start nothing'),
    namespace(),
    following(),
  );
  command.summary(description).action(async () => {
    const [cluster = '', second] = command.args;
    const given = command.opts();
    const fields = Object.entries(options)
      .filter(([, option]) => given[option.attributeName()] !== undefined)
      .map(([path, option]) => nestedIn(path.split('.'), given[option.attributeName()]))
      .reduce(mergePatch, {});
    const argument = command.registeredArguments[1]?.name();
    const request = { type, ...(argument && { [argument]: second }), ...(fields as object) };
    // A problem inside a JSON value is reported by its field's path, not by the flag.
    const plain = Object.entries(options).filter(([, option]) => !option.flags.endsWith('<json>'));
    const flags = Object.fromEntries(plain.map(([path, { long = '' }]) => [long, path]));
    await (await import('./commands/operation.js')).start(cluster, request, flags, command.opts());
  });
}

export function addOperationCommands(program: Command): void {
  for (const type of Object.keys(OPERATION_COMMANDS) as OperationType[]) addOperationCommand(program, type);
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
