import type { Command, Option } from 'commander';

/** What has been typed before the word that is being completed. */
export interface TypedLine {
  command: Command;
  operands: string[];
  /** The options' values, by commander's attribute name. */
  values: Record<string, string | undefined>;
  /** The option whose value comes next. */
  awaiting?: Option;
}

/** Reads `--flag`, `--flag=value`, `-f`, `-fvalue` and `-Af`. Returns `undefined` unless the flag takes a value. */
export function readFlag(command: Command, word: string): { option: Option; value?: string } | undefined {
  const valued = command.options.filter(({ required }) => required);
  if (word.startsWith('--')) {
    const [, flag, value] = /^([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const option = valued.find(({ long }) => long === flag);
    return option && { option, value };
  }
  for (let index = 1; word.startsWith('-') && index < word.length; index += 1) {
    const option = valued.find(({ short }) => short === `-${word[index]}`);
    if (option) return { option, value: word.slice(index + 1) || undefined };
  }
  return undefined;
}

/** Parses an unfinished command line, which commander's own parser would refuse. */
export function readLine(program: Command, words: string[]): TypedLine {
  const line: TypedLine = { command: program, operands: [], values: {} };
  for (const word of words) {
    if (line.awaiting) {
      line.values[line.awaiting.attributeName()] = word;
      line.awaiting = undefined;
    } else if (/^-./.test(word)) {
      const flag = readFlag(line.command, word);
      if (flag?.value === undefined) line.awaiting = flag?.option;
      else line.values[flag.option.attributeName()] = flag.value;
    } else {
      const child = line.operands.length === 0 && line.command.commands.find((one) => one.name() === word);
      if (child) line.command = child;
      else if (word !== 'help' || line.command.commands.length === 0) line.operands.push(word);
    }
  }
  return line;
}
