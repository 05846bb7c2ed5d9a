import { Option, type Command } from 'commander';
import type { Health } from '../api/cluster-status.js';
import {
  allNamespaces,
  anyCase,
  clientCommand,
  dryRun,
  filename,
  fleetScope,
  listOutput,
  logOutput,
  namespace,
  output,
  run,
  selector,
  timeout,
  watch,
  yes,
} from './options.js';

const HEALTHS: Health[] = ['Healthy', 'Degraded', 'Unavailable', 'Unknown'];

const selection = (): Option[] => [
  filename(),
  selector(),
  new Option('--all', 'every one of the kind'),
  namespace(),
  allNamespaces('have -l or --all look in every namespace, and not just in one'),
];

function addReadingCommands(program: Command): void {
  clientCommand(
    program,
    'get [kind-and-names...]',
    'list clusters (the default), sets, backups, schedules, policies, restores, users, secrets, contexts, providers, operations or events',
    fleetScope(),
    selector(),
    new Option('--context <context>', 'only clusters in this context'),
    new Option('--provider <provider>', 'only clusters of this provider'),
    anyCase(new Option('--health <health>', 'only clusters with this health'), HEALTHS),
    new Option('--search <text>', "part of a cluster's name, context or ID"),
    watch(),
    listOutput(),
  )
    .summary('list clusters, or objects of another kind')
    .action(run(() => import('./commands/get.js'), 'get'));
  clientCommand(
    program,
    'status <kind-and-name...>',
    'show one cluster, or "set|backup|schedule|policy|restore|user NAME"; exits 3 unless all is well',
    namespace(),
    output('wide'),
  )
    .summary('show how one cluster, set, backup, schedule, policy, restore or user stands')
    .action(run(() => import('./commands/status.js'), 'status'));
  clientCommand(
    program,
    'events [kind-and-name...]',
    'list what has happened in the fleet, to one cluster, or to "backup|schedule|restore NAME", oldest first',
    fleetScope(),
    selector('only those of objects with these labels'),
    new Option('--kind <kind>', 'only those of this kind').choices(['cluster', 'backup', 'schedule', 'restore']),
    new Option('--types <types>', 'Normal, Warning, or both with a comma'),
    new Option('--limit <events>', 'how many of the last; 0 for all').default('100'),
    watch(),
    logOutput(),
  )
    .summary('list what has happened, in the fleet or to one object')
    .action(run(() => import('./commands/events.js'), 'events'));
}

export function addObjectCommands(program: Command): void {
  clientCommand(
    program,
    'apply',
    'create or replace objects of any kind, all or nothing',
    filename().makeOptionMandatory(),
    namespace(),
    dryRun('list what would change, downstream too, and store nothing'),
    output('name'),
  ).action(run(() => import('./commands/apply.js'), 'apply'));
  clientCommand(
    program,
    'diff',
    'show what applying would change downstream; exits 1 if anything would, and 2 on an error',
    filename().makeOptionMandatory(),
    namespace(),
  )
    .summary('show what applying would change downstream')
    .action(run(() => import('./commands/diff.js'), 'diff'));
  addReadingCommands(program);
  clientCommand(
    program,
    'wait [kind-and-names...]',
    'wait for clusters (the default), sets, backups, restores or users; exits 3 on a timeout',
    selection(),
    new Option('--for <goal>', 'ready, completed, deleted, health=HEALTH or condition=TYPE[=STATUS]').default('ready'),
    timeout(),
  )
    .summary('wait until objects are ready, or gone')
    .action(run(() => import('./commands/wait.js'), 'waitCommand'));
  clientCommand(
    program,
    'delete [kind-and-names...]',
    'delete clusters (the default), sets, backups, schedules, policies, restores, users or secrets; asks first if that stops etcd or destroys data, and with -l or --all',
    selection(),
    new Option('--keep-clusters', 'delete a set, and leave its clusters in the hub'),
    new Option('--purge', "delete a backup's stored object too"),
    new Option('--force', 'delete a Secret even if backups are encrypted with its key'),
    new Option('--no-wait', 'return before clean-up is confirmed'),
    new Option('--ignore-not-found', 'skip what does not exist'),
    yes(),
    dryRun(),
    timeout(),
  )
    .summary('delete objects by name, file or label')
    .action(run(() => import('./commands/delete.js'), 'remove'));
}
