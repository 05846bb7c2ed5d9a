import { Option, type Command } from 'commander';
import {
  clientCommand,
  dryRun,
  fleetScope,
  listOutput,
  namespace,
  output,
  run,
  selector,
  timeout,
  watch,
  yes,
} from './options.js';
import { logPointOptions } from './point-options.js';

const DEFAULT_DESTINATION = 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .Name }}.db';

const storeOptions = (): Option[] => [
  new Option('--secret <secret>', "the Secret with the bucket's credentials"),
  new Option('--endpoint <url>', 'an S3-compatible server'),
  new Option('--region <name>', "the bucket's region"),
  new Option('--virtual-host', "put the bucket in the endpoint's host name, not in the path"),
];
const encryption = (): Option =>
  new Option('--encryption-secret <secret>', 'the Secret whose "key" encrypts the object');
const runOptions = (): Option[] => [
  namespace(),
  ...dryRun(),
  new Option('--no-wait', 'return once it has begun'),
  timeout('2h'),
  output(),
];
const placementOptions = (subject: string): Option[] => [
  new Option('--context <context>', `where ${subject} runs`),
  new Option('--target-namespace <name>', 'its namespace there'),
  new Option('--etcd-version <version>', "by default, the backup's"),
  new Option('--storage-class <name>', 'for its volumes'),
];

export function addBackupCommands(program: Command): void {
  const backup = program.command('backup').description('take, list, download and verify backups');
  clientCommand(
    backup,
    'create <cluster>',
    'back a cluster up now',
    new Option('--to <url>', 'a file://, s3://, gs:// or azblob:// URL, or a template for one').default(
      DEFAULT_DESTINATION,
    ),
    new Option('--name <name>', "the backup's; by default the cluster's, and the time"),
    ...storeOptions(),
    new Option('--compress', 'with gzip'),
    encryption(),
    ...runOptions(),
  ).action(run(() => import('./commands/backup.js'), 'create'));
  clientCommand(
    backup,
    'list [cluster-or-url]',
    "list the hub's backups, or with a URL those that a store holds",
    ...storeOptions(),
    fleetScope(),
    selector(),
    watch(),
    listOutput(),
  ).action(run(() => import('./commands/backup.js'), 'list'));
  clientCommand(
    backup,
    'download <backup-or-url> [file]',
    'save a backup as a plain snapshot, for etcdutl; with --time, --revision or --latest, name a cluster and save that point of its log',
    new Option('-o, --output <file>', 'the same as [file]; - for standard output'),
    new Option('--force', 'replace the file'),
    logPointOptions(),
    ...storeOptions(),
    encryption(),
    namespace(),
  )
    .summary('save a backup, or a point in time, as a plain snapshot')
    .action(run(() => import('./commands/download.js'), 'download'));
  clientCommand(
    backup,
    'verify <backup>',
    'restore it into a scratch cluster, check that, and remove it',
    ...placementOptions('the scratch cluster'),
    ...runOptions(),
  ).action(run(() => import('./commands/backup.js'), 'verify'));
  clientCommand(
    backup,
    'accept <backup>',
    'take a flagged one as good, or accept data that has changed',
    namespace(),
    dryRun(),
  ).action(run(() => import('./commands/backup.js'), 'accept'));

  clientCommand(
    program,
    'restore <backup-or-url>',
    'make a new cluster from a backup; with --time, --revision or --latest, name a cluster and start from that point of its log',
    new Option('--as <name>', "the new cluster's name").makeOptionMandatory(),
    logPointOptions(),
    ...placementOptions('the new cluster'),
    new Option('--provider <provider>', 'by default native'),
    new Option('--size <members>', 'by default 3'),
    new Option('--storage-size <size>', 'by default 8Gi, or what the backup needs'),
    new Option('--skip-hash-check', "take a file with no hash, such as a copy of a member's member/snap/db"),
    new Option('--no-tls', 'serve plain HTTP; by default it has mutual TLS'),
    new Option('--spec <json>', "more of its spec; by default pod, args, image and auth are the source's"),
    ...storeOptions(),
    encryption(),
    ...runOptions(),
  )
    .summary('make a new cluster from a backup or a point in time')
    .action(run(() => import('./commands/restore.js'), 'restore'));
  clientCommand(
    program,
    'bootstrap <cluster>',
    'say what a cluster is to start on, when the hub will not start it empty',
    new Option('--adopt', 'the cluster that runs under its name, or the volumes of one'),
    new Option('--from <backup>', "a backup; with --time, --revision or --latest, a cluster's name"),
    logPointOptions(),
    new Option('--empty', 'no data; asks first'),
    new Option('--provider <provider>', 'correct its provider'),
    new Option('--context <context>', 'correct its context'),
    new Option('--target-namespace <name>', 'correct its namespace in the context'),
    namespace(),
    yes(),
    dryRun(),
  )
    .summary('adopt, restore or start empty a cluster whose name had data')
    .action(run(() => import('./commands/bootstrap.js'), 'bootstrap'));
}
