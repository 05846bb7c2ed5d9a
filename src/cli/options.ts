import { Option, type Command } from 'commander';
import { DEFAULT_LISTEN } from '../config/options.js';

export function repeatable(flags: string, help: string): Option {
  return new Option(flags, `${help}; may be repeated`).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    value,
  ]);
}

export const filename = (): Option =>
  repeatable('-f, --filename <path>', 'a manifest, a folder of them, or - for standard input');
export const namespace = (): Option =>
  new Option('-n, --namespace <name>', 'the hub namespace, where a name or manifest has none');
export const output = (): Option =>
  new Option('-o, --output <format>').choices(['table', 'json', 'yaml']).default('table');
export const manifestOutput = (): Option =>
  new Option('-o, --output <format>').choices(['yaml', 'json']).default('yaml');
export const timeout = (fallback = '5m'): Option =>
  new Option('--timeout <duration>', 'how long to wait').default(fallback);

export function clientCommand(parent: Command, usage: string, description: string, ...options: Option[]): Command {
  const command = parent.command(usage).description(description);
  for (const option of options) command.addOption(option);
  return command
    .addOption(new Option('--server <url>', `the hub; by default http://${DEFAULT_LISTEN}`).env('ETCDHUB_SERVER'))
    .addOption(new Option('--token <token>', "by default, that of this machine's hub").env('ETCDHUB_TOKEN'));
}
