import type { Command } from 'commander';
import { EXAMPLES } from './examples.js';
import { EXIT } from './exit.js';

const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  ok: 'success',
  failed: 'the hub refused or is away, the work failed, or it was not confirmed',
  usage: 'the command line is wrong',
  notReady: 'status or doctor found trouble, or waiting timed out',
  critical: 'doctor found something critical',
  closedPipe: 'whatever read the output closed it early',
};

function section(heading: string, lines: string[]): string {
  return ['', heading, ...lines.map((line) => `  ${line}`)].join('\n');
}

/** A command's full name, such as `backup create`. Empty for the program itself. */
export function pathOfCommand(command: Command): string {
  return command.parent ? `${pathOfCommand(command.parent)} ${command.name()}`.trimStart() : '';
}

export function commandsBelow(command: Command): Command[] {
  return command.commands.flatMap((child) => [child, ...commandsBelow(child)]);
}

/** A command that only groups others shows the first example of each. */
function examplesOf(command: Command): string[] {
  return EXAMPLES[pathOfCommand(command)] ?? command.commands.flatMap((child) => examplesOf(child).slice(0, 1));
}

export function addHelp(program: Command): void {
  for (const command of [program, ...commandsBelow(program)]) {
    command.configureHelp({ subcommandTerm: (child) => child.name() });
    command.addHelpText('after', () => section('Examples:', examplesOf(command)));
  }
  const codes = Object.entries(EXIT).map(
    ([name, code]) => `${String(code).padEnd(3)}  ${EXIT_MEANINGS[name as keyof typeof EXIT]}`,
  );
  program.addHelpText('after', section('Exit codes:', [...codes, 'diff exits 1 for a difference, and 2 on an error.']));
}
