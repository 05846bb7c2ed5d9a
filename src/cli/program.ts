import { Command, CommanderError, Option } from 'commander';
import { flagOf, SETTING_OPTIONS, variableOf, type SettingOption } from '../config/options.js';
import { codeOf, Refusal, StartupError } from '../support/errors.js';
import { HUB_VERSION } from '../support/version.js';
import { addAdminCommands } from './admin-program.js';
import { addBackupCommands } from './backup-program.js';
import { addContextCommands } from './context-program.js';
import { CommandError, EXIT } from './exit.js';
import { addInspectionCommands } from './inspection-program.js';
import { addOperationCommands } from './operation-program.js';
import { clientCommand, filename, manifestOutput, namespace, output, timeout } from './options.js';
import { remark } from './output.js';

// Each command is loaded when it runs, so that a client never pays for loading the server.
function addObjectCommands(program: Command, setExitCode: (code: number) => void): void {
  clientCommand(
    program,
    'apply',
    'create or replace objects of any kind, all or nothing',
    filename().makeOptionMandatory(),
    namespace(),
    new Option('--dry-run', 'list what would change, downstream too, and store nothing'),
    output(),
  ).action(async (options) => (await import('./commands/apply.js')).apply(options));
  clientCommand(
    program,
    'diff',
    'show what applying would change downstream; exits 1 if anything would',
    filename().makeOptionMandatory(),
    namespace(),
  ).action(async (options) => setExitCode(await (await import('./commands/diff.js')).diff(options)));
  clientCommand(
    program,
    'get [kind-and-names...]',
    'list clusters (the default), sets, backups, schedules, restores, secrets, contexts, providers, operations or events',
    namespace(),
    new Option('-A, --all-namespaces', 'the default for clusters').hideHelp(),
    new Option('-l, --selector <labels>', 'a label selector'),
    ...['context', 'provider', 'health'].map(
      (field) => new Option(`--${field} <${field}>`, `only clusters with this ${field}`),
    ),
    new Option('--search <text>', 'part of a name, context or cluster ID'),
    output(),
  ).action(async (words, options) => (await import('./commands/get.js')).get(words, options));
  clientCommand(
    program,
    'status <cluster...>',
    'show one cluster, or "set|backup|schedule|restore NAME"; exits 3 unless all is well',
    namespace(),
    output(),
  ).action(async (words, options) => setExitCode(await (await import('./commands/status.js')).status(words, options)));
  clientCommand(
    program,
    'wait [clusters...]',
    'wait for clusters (the default), sets, backups or restores; exits 3 on a timeout',
    filename(),
    namespace(),
    new Option('--for <goal>', 'ready, completed, deleted, health=HEALTH or condition=TYPE[=STATUS]').default('ready'),
    timeout(),
  ).action(async (words, options) => (await import('./commands/wait.js')).wait(words, options));
  clientCommand(
    program,
    'delete [kind-and-names...]',
    'delete clusters (the default), sets, backups, schedules, restores or secrets',
    filename(),
    namespace(),
    new Option('-y, --yes', 'destroy data without asking'),
    new Option('--keep-clusters', 'delete a set, and leave its clusters in the hub'),
    new Option('--purge', "delete a backup's stored object too"),
    new Option('--force', 'delete a Secret even if backups are encrypted with its key'),
    new Option('--no-wait', 'return before clean-up is confirmed'),
    new Option('--ignore-not-found', 'skip what does not exist'),
    timeout(),
  ).action(async (words, options) => (await import('./commands/delete.js')).remove(words, options));
}

function addTakeOverCommands(program: Command, setExitCode: (code: number) => void): void {
  clientCommand(
    program,
    'discover <context>',
    'list the etcd in a context, and print manifests that adopt or import it',
    new Option('--target-namespace <name>', 'look only in this namespace of the context'),
    new Option('-n, --namespace <name>', 'the hub namespace for the manifests; by default that of the etcd'),
    manifestOutput(),
  ).action(async (context, options) =>
    setExitCode(await (await import('./commands/discover.js')).discover(context, options)),
  );
  program
    .command('convert')
    .description("print the hub's form of a kstone, CoreOS, Improbable or etcd-io manifest; needs no hub")
    .addOption(filename().makeOptionMandatory())
    .addOption(namespace())
    .option('--context <name>', 'the context, where a manifest names none')
    .option('--adopt', 'take over the cluster that is running, instead of making a new one')
    .addOption(manifestOutput())
    .action(async (options) => (await import('./commands/convert.js')).convert(options));
}

function addServeCommand(program: Command): void {
  const serve = program.command('serve').description('run the hub');
  for (const [name, { value, help, default: fallback }] of Object.entries<SettingOption>(SETTING_OPTIONS)) {
    serve.option(
      `${flagOf(name)} <${value}>`,
      `${help} (${variableOf(name)}${fallback ? `, default ${fallback}` : ''})`,
    );
  }
  serve.action(async (flags) => (await import('./commands/serve.js')).serve(flags));
}

/** Resolves to the exit code. */
export async function runProgram(argv: string[]): Promise<number> {
  // `etcdhub get | head` closes the pipe early.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? EXIT.ok : EXIT.failed));
  let exitCode: number = EXIT.ok;
  const program = new Command('etcdhub').description('Declare and watch etcd clusters across many Kubernetes clusters');
  program.version(HUB_VERSION).exitOverride();
  addServeCommand(program);
  addContextCommands(program);
  for (const addCommands of [addObjectCommands, addInspectionCommands, addTakeOverCommands])
    addCommands(program, (code) => (exitCode = code));
  addBackupCommands(program);
  addOperationCommands(program);
  addAdminCommands(program);
  program
    .command('crds')
    .description('print the custom resource definitions')
    .action(async () => (await import('./commands/crds.js')).crds());
  try {
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    if (!(error instanceof CommandError || error instanceof StartupError || error instanceof Refusal)) throw error;
    remark(error.message);
    return error instanceof CommandError ? error.exitCode : EXIT.failed;
  }
}
