import { Option, type Command } from 'commander';
import { clientCommand, fleetScope, listOutput, logOutput, namespace, output, run, selector } from './options.js';
import { revisionOption, timeOption } from './point-options.js';

export function addInspectionCommands(program: Command): void {
  clientCommand(
    program,
    'doctor [cluster]',
    'say what is wrong and what to do, worst first; exits 3 for a warning or an unknown, and 4 if anything is critical',
    fleetScope(),
    selector(),
    new Option('--context <context>', 'only the clusters in this context'),
    new Option('--all', 'show what is ok too'),
    new Option('--fail-on <severity>', 'the least that makes it exit with an error')
      .choices(['unknown', 'warning', 'critical'])
      .default('unknown'),
    new Option('-q, --quiet', 'print nothing unless it fails, for cron'),
    logOutput(),
  )
    .summary('say what is wrong and what to do, worst first')
    .action(run(() => import('./commands/doctor.js'), 'doctor'));
  clientCommand(
    program,
    'history <cluster>',
    "show a cluster's size, writes, latency, leader and health over time",
    namespace(),
    new Option('--range <duration>', 'how far back, up to 90d').default('1h'),
    logOutput(),
  )
    .summary("show a cluster's size, load and health over time")
    .action(run(() => import('./commands/history.js'), 'history'));
  clientCommand(
    program,
    'keys <cluster> [prefix]',
    "list one level of a cluster's keys, with counts",
    namespace(),
    new Option('--flat', 'list every key under the prefix'),
    new Option('--limit <entries>', '0 for all').default('500'),
    new Option('--base64', 'the prefix is in base64'),
    timeOption(),
    revisionOption(),
    listOutput(),
  ).action(run(() => import('./commands/keys.js'), 'listKeys'));
  clientCommand(
    program,
    'key <cluster> <key>',
    "print a key's value; a Kubernetes object as YAML",
    namespace(),
    new Option('--reveal', "show a Kubernetes Secret's values"),
    new Option('--raw', 'write the exact bytes'),
    new Option('--base64', 'the key is in base64'),
    timeOption(),
    revisionOption(),
    output(),
  ).action(run(() => import('./commands/keys.js'), 'showKey'));
  clientCommand(
    program,
    'changes <cluster>',
    "list the puts and deletes of a cluster's keys, and point out the largest deletion",
    namespace(),
    new Option('--prefix <prefix>', 'only of the keys that begin with this'),
    new Option('--key <key>', "only of this key: the key's history"),
    new Option('--base64', 'the prefix or the key is in base64'),
    new Option('--since <time>', 'such as 1h or "14:00 UTC"; by default as far back as the history goes'),
    new Option('--until <time>', 'by default now'),
    new Option('--from-revision <number>', 'in the place of --since'),
    new Option('--to-revision <number>', 'in the place of --until'),
    new Option('--deletions', 'list only the ten largest runs of deletions'),
    new Option('--limit <entries>', '0 for all').default('500'),
    logOutput(),
  )
    .summary("list the puts and deletes of a cluster's keys")
    .action(run(() => import('./commands/changes.js'), 'changes'));
}
