import { Argument, Command, CommanderError } from 'commander';
import { codeOf, Refusal, StartupError } from '../lib/errors.js';
import { HUB_VERSION } from '../lib/version.js';
import { addAccessCommands } from './access-program.js';
import { addBackupCommands } from './backup-program.js';
import { addContextCommands } from './context-program.js';
import { CommandError, EXIT } from './exit.js';
import { addHelp } from './help.js';
import { addHubCommands } from './hub-program.js';
import { addInspectionCommands } from './inspection-program.js';
import { addObjectCommands } from './object-program.js';
import { addOperationCommands } from './operation-program.js';
import { run } from './options.js';
import { printStderr } from './output.js';
import { sanitise } from './text.js';
import { addUserCommands } from './user-program.js';

function addShellCommands(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes commands, flags and names')
    .addArgument(new Argument('<shell>', 'whose script').choices(['bash', 'zsh', 'fish']))
    .action(run(() => import('./completion/scripts.js'), 'printScript'));
  // The completion scripts call this hidden command.
  program
    .command('__complete <line>', { hidden: true })
    .action(async (line) => (await import('./completion/suggestions.js')).printSuggestions(program, line));
  program.helpCommand('help [command]', "show a command's flags and examples");
}

const GROUPS: Record<string, (program: Command) => void> = {
  'Clusters and other objects:': addObjectCommands,
  'Looking inside:': addInspectionCommands,
  'Applications:': addUserCommands,
  'Backups:': addBackupCommands,
  'Operations:': addOperationCommands,
  'Contexts, and the etcd in them:': addContextCommands,
  'Access:': addAccessCommands,
  'The hub:': addHubCommands,
  'The shell:': addShellCommands,
};

/** Each command is loaded when it runs, so that a client never pays for loading the server. */
export function buildProgram(): Command {
  const program = new Command('etcdhub')
    .description('Declare and watch etcd clusters across many Kubernetes clusters')
    .version(HUB_VERSION)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(sanitise(text)) });
  for (const [heading, addCommands] of Object.entries(GROUPS)) addCommands(program.commandsGroup(heading));
  addHelp(program);
  return program;
}

/** Resolves to the exit code. */
export async function runProgram(argv: string[]): Promise<number> {
  // `etcdhub doctor | head` closes the pipe early, and must not exit 0 as if all were well.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? EXIT.closedPipe : EXIT.failed));
  try {
    await buildProgram().parseAsync(argv);
    return Number(process.exitCode ?? EXIT.ok);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    if (!(error instanceof CommandError || error instanceof StartupError || error instanceof Refusal)) throw error;
    printStderr(error.message);
    return error instanceof CommandError ? error.exitCode : EXIT.failed;
  }
}
