import { Option, type Command } from 'commander';
import { clientCommand, namespace, run, timeout, yes } from './options.js';

export function addUserCommands(program: Command): void {
  clientCommand(
    program,
    'credentials <user>',
    "write a user's credentials to files, and print the ETCDCTL_* variables that use them",
    namespace(),
    new Option('--dir <path>', 'the folder to write to; by default a new temporary one, and none without TLS'),
    new Option('-o, --output <format>', 'json and yaml print the values, and write no file')
      .choices(['env', 'json', 'yaml'])
      .default('env'),
  )
    .summary("get a user's credentials, as files or variables")
    .action(run(() => import('./commands/credentials.js'), 'credentials'));
  clientCommand(
    program,
    'rotate-credentials <user>',
    "replace a user's password or certificate, and end the old one",
    namespace(),
    new Option(
      '--overlap <duration>',
      'for how long the old one goes on working; without this it ends at once, and it asks first',
    ),
    yes(),
    timeout(),
  )
    .summary("replace a user's password or certificate")
    .action(run(() => import('./commands/credentials.js'), 'rotateCredentials'));
  clientCommand(
    program,
    'connect <cluster> [command...]',
    'open a local port to a cluster through the hub; with a command after --, run that with ETCDCTL_ENDPOINTS set, and exit as it does',
    namespace(),
    new Option('--user <user-name>', 'the EtcdUser to act as; without one, the connection can only read'),
    new Option('--port <number>', 'the port on 127.0.0.1; by default a free one'),
  )
    .summary('open a local port to a cluster, or run etcdctl against it')
    .action(run(() => import('./commands/connect.js'), 'connect'));
}
