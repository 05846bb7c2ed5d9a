import { Option, type Command } from 'commander';
import type { SetExitCode } from './exit.js';
import { clientCommand, fleetScope, listOutput, logOutput, namespace, output, selector } from './options.js';

export function addInspectionCommands(program: Command, setExitCode: SetExitCode): void {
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
    .action(async (cluster, options) =>
      setExitCode(await (await import('./commands/doctor.js')).doctor(cluster, options)),
    );
  clientCommand(
    program,
    'history <cluster>',
    "show a cluster's size, writes, latency, leader and health over time",
    namespace(),
    new Option('--range <duration>', 'how far back, up to 90d').default('1h'),
    logOutput(),
  )
    .summary("show a cluster's size, load and health over time")
    .action(async (cluster, options) => (await import('./commands/history.js')).history(cluster, options));
  const keys = (): Promise<typeof import('./commands/keys.js')> => import('./commands/keys.js');
  clientCommand(
    program,
    'keys <cluster> [prefix]',
    "list one level of a cluster's keys, with counts",
    namespace(),
    new Option('--flat', 'list every key under the prefix'),
    new Option('--limit <entries>', '0 for all').default('500'),
    new Option('--base64', 'the prefix is in base64'),
    listOutput(),
  ).action(async (cluster, prefix, options) => (await keys()).listKeys(cluster, prefix, options));
  clientCommand(
    program,
    'key <cluster> <key>',
    "print a key's value; a Kubernetes object as YAML",
    namespace(),
    new Option('--reveal', "show a Kubernetes Secret's values"),
    new Option('--raw', 'write the exact bytes'),
    new Option('--base64', 'the key is in base64'),
    output(),
  ).action(async (cluster, key, options) => (await keys()).showKey(cluster, key, options));
}
