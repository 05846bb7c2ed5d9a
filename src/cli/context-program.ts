import { Option, type Command } from 'commander';
import {
  anyCase,
  asNumber,
  clientCommand,
  dryRun,
  filename,
  listOutput,
  manifestOutput,
  namespace,
  output,
  repeatable,
  run,
  selector,
  timeout,
  watch,
  yes,
} from './options.js';

const forAccount = (flags: string, help: string): Option => new Option(flags, help).implies({ serviceAccount: true });

function addTakeOverCommands(program: Command): void {
  clientCommand(
    program,
    'discover <context>',
    'list the etcd in a context, and print manifests that adopt or import it',
    new Option('--target-namespace <name>', 'look only in this namespace of the context'),
    namespace('the hub namespace for the manifests; by default that of the etcd'),
    manifestOutput(),
  )
    .summary('find the etcd in a context, and print manifests for it')
    .action(run(() => import('./commands/discover.js'), 'discoverCommand'));
  program
    .command('convert')
    .summary("print the hub's form of another operator's manifest, or of a chart's values")
    .description(
      "print the hub's form of an operator's or kstone's manifest, or of the values of Bitnami's chart; needs no hub",
    )
    .addOption(filename().makeOptionMandatory())
    .addOption(namespace())
    .option('--context <context>', 'the context, where a manifest names none')
    .option('--release <name>', 'the Helm release that the values are for')
    .option('--adopt', 'take over the cluster that is running, instead of making a new one')
    .addOption(manifestOutput())
    .action(run(() => import('./commands/convert.js'), 'convert'));
}

function addEvacuateCommand(context: Command): void {
  const ofRunning = (flags: string, help: string): Option => new Option(flags, help).conflicts(['to', 'dryRun']);
  clientCommand(
    context,
    'evacuate <context>',
    'take every cluster to another context: by a move, or by a failover if this one is lost. Asks first.',
    new Option('--to <context>', 'where they are to run'),
    new Option('--confirm <name>', "this context's name; a terminal asks for it"),
    new Option('--concurrency <number>', 'how many go at once; by default 4').argParser(asNumber),
    new Option('--priority-label <key>', 'the highest number in it goes first; by default etcdhub.dev/priority'),
    new Option('--priority-order <words>', "that label's values, the most important first, such as gold,silver"),
    new Option('--storage-class <name>', "for their volumes there; '' is the default class"),
    anyCase(new Option('--mode <mode>', 'for moves; by default Live for a native cluster'), ['Live', 'Snapshot']),
    anyCase(new Option('--network <type>', 'for live moves; by default NodePort'), [
      'NodePort',
      'LoadBalancer',
      'ClusterIP',
    ]),
    new Option('--service-annotations <json>', 'for the Services of live moves'),
    ofRunning('--follow', 'only follow the last evacuation'),
    ofRunning('--cancel', 'begin no further cluster'),
    yes(),
    dryRun('show the plan, and start nothing'),
    new Option('--no-wait', 'return at once'),
    timeout('12h'),
    output(),
  )
    .summary('take every cluster to another context')
    .action(run(() => import('./commands/evacuate.js'), 'evacuate'));
}

export function addContextCommands(program: Command): void {
  const context = program.command('context').description('manage the Kubernetes clusters that the hub reaches');
  clientCommand(
    context,
    'add <name>',
    'register a context, or replace its credentials',
    new Option('--kubeconfig <file>', 'by default $KUBECONFIG or ~/.kube/config; - for standard input'),
    new Option('--context <name>', "which of the file's contexts; by default the one of the same name"),
    repeatable('--label <key=value>', 'a label'),
    repeatable('--allow-namespace <namespace>', 'a hub namespace that may use it; by default all'),
    new Option('--service-account', 'make a ServiceAccount there, and send its token in place of your credentials'),
    forAccount('--watch-only', 'one that can import, back up and discover, and write nothing to Kubernetes'),
    forAccount('--allow-install-operator', "one that can also install CoreOS's operator").conflicts('watchOnly'),
    repeatable('--allow-resource <crd>', 'one that can also keep this custom resource').implies({
      serviceAccount: true,
    }),
    forAccount('--account-name <name>', 'its name; by default etcdhub, or etcdhub-watch'),
    forAccount('--server-of <name>', "the context whose server takes its token, such as Rancher's authorized endpoint"),
    forAccount('--print-manifests', "print the ServiceAccount's manifests, and do nothing").conflicts('printSecret'),
    new Option('--print-secret', 'print a Secret that declares the context, and do not register it'),
  ).action(run(() => import('./commands/context-add.js'), 'addContext'));
  clientCommand(
    context,
    'check <context>',
    'try what the hub will need there, with a trial pod',
    repeatable(
      '-f, --filename <path>',
      'a manifest whose cluster to try: its pod, image, version, storage and namespace',
    ),
    new Option('--target-namespace <name>', "where the trial pod runs; by default the manifest's, or default"),
    new Option('--etcd-version <version>', "whose image to try; by default the manifest's, or a recommended one"),
    timeout('45s'),
    output(),
  ).action(run(() => import('./commands/context-check.js'), 'checkContext'));
  clientCommand(context, 'list', 'list the contexts', selector(), watch(), listOutput()).action(async (options) =>
    (await import('./commands/get.js')).get(['contexts'], options),
  );
  clientCommand(context, 'label <context> <edits...>', 'set labels with key=value, and remove them with key-').action(
    run(() => import('./commands/context.js'), 'labelContext'),
  );
  addEvacuateCommand(context);
  clientCommand(
    context,
    'remove <context>',
    'remove a context that no cluster uses',
    new Option('--force', 'forget its clusters too, and leave them as they are; asks first'),
    yes(),
  ).action(run(() => import('./commands/context.js'), 'removeContext'));
  addTakeOverCommands(program);
}
