import { Command, CommanderError, Option } from 'commander';
import { flagOf, SETTING_OPTIONS, variableOf, type SettingOption } from '../config/options.js';
import { codeOf, Refusal, StartupError } from '../support/errors.js';
import { HUB_VERSION } from '../support/version.js';
import { addAdminCommands } from './admin-program.js';
import { addBackupCommands } from './backup-program.js';
import { CommandError, EXIT } from './exit.js';
import { addInspectionCommands } from './inspection-program.js';
import { addOperationCommands } from './operation-program.js';
import { clientCommand, filename, manifestOutput, namespace, output, repeatable, timeout } from './options.js';
import { remark } from './output.js';

// Each command is loaded when it runs, so that a client never pays for loading the server.
function addContextCommands(program: Command): void {
  const context = program.command('context').description('manage the Kubernetes clusters that the hub reaches');
  const commands = (): Promise<typeof import('./commands/context.js')> => import('./commands/context.js');
  clientCommand(
    context,
    'add <name>',
    'register a context, or replace its credentials',
    new Option('--kubeconfig <file>', 'by default $KUBECONFIG or ~/.kube/config; - for standard input'),
    new Option('--context <name>', "which of the file's contexts; by default the one of the same name"),
    repeatable('--label <key=value>', 'a label'),
    repeatable('--allow-namespace <name>', 'a hub namespace that may use it; by default all'),
  ).action(async (name, options) => (await commands()).addContext(name, options));
  clientCommand(
    context,
    'list',
    'list the contexts',
    new Option('-l, --selector <labels>', 'a label selector'),
    output(),
  ).action(async (options) => (await import('./commands/get.js')).get(['contexts'], options));
  clientCommand(context, 'label <name> <edits...>', 'set labels with key=value, and remove them with key-').action(
    async (name, edits, options) => (await commands()).labelContext(name, edits, options),
  );
  clientCommand(
    context,
    'remove <name>',
    'remove a context that no cluster uses',
    new Option('--force', 'forget its clusters too, and leave them as they are'),
  ).action(async (name, options) => (await commands()).removeContext(name, options));
}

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
