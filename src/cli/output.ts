import { formatSpan } from '../lib/words.js';
import { renderText, takesColour, type Text } from './text.js';

export type DataFormat = 'json' | 'yaml';
export type OutputFormat = 'table' | DataFormat;

export function isDataFormat(format: string): format is DataFormat {
  return format === 'json' || format === 'yaml';
}

export function print(text: Text): void {
  process.stdout.write(`${renderText(text, takesColour(process.stdout))}\n`);
}

/** Progress and remarks go to stderr, so that stdout can be piped. */
export function printStderr(text: Text): void {
  process.stderr.write(`${renderText(text, takesColour(process.stderr))}\n`);
}

export async function formatData(format: DataFormat, value: unknown, { oneLine = false } = {}): Promise<string> {
  const text =
    format === 'json'
      ? JSON.stringify(value, null, oneLine ? undefined : 2)
      : (await import('yaml')).stringify(value, { version: '1.1', aliasDuplicateObjects: false });
  // JSON and YAML both quote a string that has these control characters, but do not escape them.
  return text.trimEnd().replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

export async function printData(format: DataFormat, value: unknown, style?: { oneLine: boolean }): Promise<void> {
  process.stdout.write(`${await formatData(format, value, style)}\n`);
}

/** Prints the value itself for `-o json` and `-o yaml`, and otherwise the text that describes it. */
export async function printResult({ output }: { output: string }, value: unknown, text: Text): Promise<void> {
  return isDataFormat(output) ? printData(output, value) : print(text);
}

/** Prints one document of a YAML stream. */
export async function printDocument(value: unknown, { first = false, comments = [] as string[] } = {}): Promise<void> {
  if (!first) print('---');
  // A line break of any kind would make the rest of the comment part of the manifest.
  for (const comment of comments) print(`# ${comment.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')}`);
  await printData('yaml', value);
}

/** The suffix for a line that reports a change. */
export function dryRunMark({ dryRun }: { dryRun?: boolean }): string {
  return dryRun ? ' (dry run)' : '';
}

export function formatAge(time: string | undefined): string | undefined {
  return time && formatSpan(Date.now() - Date.parse(time));
}

/** Drops the fraction of a second. */
export function toTheSecond(time: string | undefined): string | undefined {
  return time?.replace(/\.\d+/, '');
}

export function ago(time: string | undefined): string | undefined {
  return time && `${formatAge(time)} ago`;
}
