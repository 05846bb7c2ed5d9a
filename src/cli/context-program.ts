import { Option, type Command } from 'commander';
import { clientCommand, output, repeatable } from './options.js';

const forAccount = (flags: string, help: string): Option => new Option(flags, help).implies({ serviceAccount: true });

export function addContextCommands(program: Command): void {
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
    new Option('--service-account', 'make a ServiceAccount there, and send its token in place of your credentials'),
    forAccount('--watch-only', 'one that can import, back up and discover, and write nothing to Kubernetes'),
    forAccount('--allow-install-operator', "one that can also install CoreOS's operator").conflicts('watchOnly'),
    forAccount('--account-name <name>', 'its name; by default etcdhub, or etcdhub-watch'),
    forAccount('--print-manifests', "print the ServiceAccount's manifests, and do nothing").conflicts('printSecret'),
    new Option('--print-secret', 'print a Secret that declares the context, and do not register it'),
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
