import type { Command, Option } from 'commander';
import { FILES_MARK } from './scripts.js';
import { splitWords } from './shell-words.js';
import { readFlag, readLine, type TypedLine } from './typed-line.js';
import { valuesFor } from './values.js';

export interface Suggestion {
  value: string;
  description?: string;
}

const PLACEHOLDERS_OF_FILES = ['path', 'file', 'folder'];

async function suggestValues(
  { placeholder = '', choices }: { placeholder?: string; choices?: readonly string[] },
  line: TypedLine,
  typed: string,
  prefix = '',
): Promise<Suggestion[]> {
  if (PLACEHOLDERS_OF_FILES.includes(placeholder)) return [{ value: FILES_MARK }];
  return (choices ?? (await valuesFor(placeholder, line, typed))).map((value) => ({ value: `${prefix}${value}` }));
}

function valueOf({ flags, argChoices }: Option): { placeholder?: string; choices?: string[] } {
  return { placeholder: /<(.+)>/.exec(flags)?.[1], choices: argChoices };
}

function suggestFlags(command: Command, typed: string): Suggestion[] {
  // The hidden options are the `--dry-run=...` forms, which are offered only after an `=`.
  const options = typed.includes('=') ? command.options : command.createHelp().visibleOptions(command);
  return options.flatMap(({ long, description }) => (long ? [{ value: long, description }] : []));
}

function suggestCommands(command: Command): Suggestion[] {
  const help = command.createHelp();
  return help
    .visibleCommands(command)
    .map((child) => ({ value: child.name(), description: help.subcommandDescription(child) }));
}

async function candidatesFor(line: TypedLine, typed: string): Promise<Suggestion[]> {
  const { command, operands, awaiting } = line;
  if (awaiting) return suggestValues(valueOf(awaiting), line, typed);
  if (typed.startsWith('-')) {
    const { option, value } = readFlag(command, typed) ?? {};
    if (!option || value === undefined) return suggestFlags(command, typed);
    return suggestValues(valueOf(option), line, value, typed.slice(0, typed.length - value.length));
  }
  if (command.commands.length > 0) return operands.length === 0 ? suggestCommands(command) : [];
  const argument = command.registeredArguments.find(({ variadic }, index) => variadic || index === operands.length);
  return suggestValues({ placeholder: argument?.name(), choices: argument?.argChoices }, line, typed);
}

/** `text` is the command line up to the cursor. */
export async function suggestionsFor(program: Command, text: string): Promise<Suggestion[]> {
  const words = splitWords(text).slice(1);
  const typed = words.pop() ?? '';
  const candidates = await candidatesFor(readLine(program, words), typed);
  return candidates.filter(({ value }) => value === FILES_MARK || value.startsWith(typed));
}

export async function printSuggestions(program: Command, text: string): Promise<void> {
  const suggestions = await suggestionsFor(program, text);
  const lines = suggestions.map(({ value, description }) => (description ? `${value}\t${description}` : value));
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}
