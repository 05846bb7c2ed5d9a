import type { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { splitWords } from './completion/shell-words.js';
import { EXAMPLES } from './examples.js';
import { commandsBelow, pathOfCommand } from './help.js';
import { buildProgram } from './program.js';

/** Runs the whole parser on a line, but not the command's action. */
function parse(line: string): Command {
  const program = buildProgram();
  let reached = program;
  for (const command of commandsBelow(program)) {
    command.configureOutput({ writeOut: () => undefined, writeErr: () => undefined });
    if (command.commands.length === 0) command.action(() => void (reached = command));
  }
  program.parse(splitWords(line.trim()).slice(1), { from: 'user' });
  return reached;
}

function helpOf(command: Command): string {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

describe('help', () => {
  const program = buildProgram();

  it('has examples for every command', () => {
    const shown = commandsBelow(program).filter((command) => command.name() !== '__complete');
    for (const command of shown) {
      const path = pathOfCommand(command);
      expect(helpOf(command), path).toMatch(new RegExp(`\\nExamples:\\n.*etcdhub ${path}\\b`));
    }
  });

  it('has only examples that parse', () => {
    for (const [path, examples] of Object.entries(EXAMPLES)) {
      for (const example of examples) {
        const lines = example.replace(' --help', ' orders').match(/etcdhub [^|<>)#]*/g)!;
        const reached = lines.map((line) => pathOfCommand(parse(line)));
        expect(reached[0], example).toMatch(new RegExp(`^${path || '.+'}$`));
      }
    }
  });

  it('groups the commands, and gives the exit codes', () => {
    expect(helpOf(program)).toMatch(/\nBackups:\n {2}backup .*\n {2}restore [^]*\nExit codes:\n {2}0 [^]*\n {2}4 /);
    expect(helpOf(program)).not.toMatch(/Commands:|__complete/);
  });
});

describe('--dry-run', () => {
  it.for([
    ['--dry-run', true],
    ['--dry-run=server', true],
    ['--dry-run=client', true],
    ['--dry-run=none', undefined],
  ] as const)('as %s leaves the name after it alone', ([flag, dryRun]) => {
    const command = parse(`etcdhub delete ${flag} server`);
    expect([command.opts().dryRun, command.args]).toEqual([dryRun, ['server']]);
  });

  it('refuses a form that it does not know, and a command that cannot honour it', () => {
    expect(() => parse('etcdhub delete orders --dry-run=sever')).toThrow('--dry-run=sever');
    expect(() => parse('etcdhub token revoke ci --dry-run')).toThrow('unknown option');
  });
});
