import { Option, type Command } from 'commander';
import { DEFAULT_LISTEN } from '../api/setting-options.js';
import { usageError } from './exit.js';

// A value's placeholder, such as <namespace> or <path>, also tells shell completion what to offer.

export function repeatable(flags: string, help: string): Option {
  const append = (value: string, earlier: string[] | undefined): string[] => [...(earlier ?? []), value];
  return new Option(flags, `${help}; may be repeated`).argParser(append);
}

/** Like `choices`, in upper or lower case. */
export function anyCase(option: Option, choices: string[]): Option {
  const { parseArg } = option.choices(choices);
  const spelt = (given: string): string => choices.find((one) => one.toLowerCase() === given.toLowerCase()) ?? given;
  return option.argParser((given) => parseArg?.(spelt(given), undefined));
}

export const filename = (): Option =>
  repeatable('-f, --filename <path>', 'a manifest, a folder of them, or - for standard input');
export const namespace = (help = 'the hub namespace, where a name or manifest has none'): Option =>
  new Option('-n, --namespace <namespace>', help);
export const selector = (help = 'only what has these labels, such as tier=gold,zone!=a'): Option =>
  new Option('-l, --selector <labels>', help);
export const allNamespaces = (help: string): Option => new Option('-A, --all-namespaces', help);
export const fleetScope = (): Option[] => [
  namespace('only this hub namespace'),
  allNamespaces('every namespace that you may see; the default'),
];
export const yes = (): Option => new Option('-y, --yes', 'go on without asking');
export const timeout = (fallback = '5m'): Option =>
  new Option('--timeout <duration>', 'how long to wait').default(fallback);

export const output = (...more: ('wide' | 'name')[]): Option =>
  new Option('-o, --output <format>').choices(['table', ...more, 'json', 'yaml']).default('table');
export const manifestOutput = (): Option =>
  new Option('-o, --output <format>').choices(['yaml', 'json']).default('yaml');
const noHeaders = (): Option => new Option('--no-headers', "leave out a table's first line");
export const listOutput = (): Option[] => [output('wide', 'name'), noHeaders()];
/** The output flags for a list whose items have no names, so without `-o name`. */
export const logOutput = (): Option[] => [output('wide'), noHeaders()];
export const watch = (): Option[] => [
  new Option('-w, --watch', 'go on, and print each change'),
  new Option('--output-watch-events', 'with --watch, say of each whether it was ADDED, MODIFIED or DELETED'),
];

const DRY_RUN_FORMS = { server: true, client: true, true: true, none: false, false: false };

/** Each of kubectl's forms is a flag of its own: one flag with an optional value would swallow the name after it. */
export function dryRun(help = 'have the hub check it, and change nothing'): Option[] {
  const forms = Object.entries(DRY_RUN_FORMS).map(([form, isDry]) =>
    new Option(`--dry-run=${form}`).hideHelp().implies(isDry ? { dryRun: true } : {}),
  );
  return [new Option('--dry-run', `${help}; also --dry-run=server|client|none`), ...forms];
}

export const server = (): Option =>
  new Option('--server <server>', `the hub; by default that of the last login, or http://${DEFAULT_LISTEN}`).env(
    'ETCDHUB_SERVER',
  );

/** An unset shell variable must not fall back to another hub, or to another namespace. */
function refuseEmptyFlags(command: Command): void {
  for (const name of ['server', 'token', 'namespace'])
    if (command.getOptionValueSource(name) === 'cli' && String(command.getOptionValue(name)).trim() === '')
      throw usageError(`--${name} is empty. Give it a value, or leave it out.`);
}

export function clientCommand(
  parent: Command,
  usage: string,
  description: string,
  ...options: (Option | Option[])[]
): Command {
  const command = parent.command(usage).description(description).hook('preAction', refuseEmptyFlags);
  for (const option of options.flat()) command.addOption(option);
  const token = new Option('--token <text>', "by default that of the login, or of this machine's hub");
  return command.addOption(server()).addOption(token.env('ETCDHUB_TOKEN'));
}

/** An action that loads a command's module only when it runs. A number that the command returns is the exit code. */
export function run<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => unknown>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    const result = await (await load())[name](...(args as never[]));
    if (typeof result === 'number') process.exitCode = result;
  };
}

/** A value that does not parse is sent as typed, so that the hub refuses it and names the field. */
export const asNumber = (text: string): unknown => (text === '0' ? 0 : Number(text) || text);
