import { Option, type Command } from 'commander';
import { clientCommand, fleetScope, listOutput, logOutput, output, repeatable, run, server, yes } from './options.js';

function addTokenCommands(program: Command): void {
  const token = program.command('token').description('manage the tokens of the API');
  clientCommand(
    token,
    'create <name>',
    'make a token, and print it once',
    new Option('--role <role>').choices(['viewer', 'operator', 'admin']).makeOptionMandatory(),
    repeatable('-n, --namespace <namespace>', 'where it holds; by default in the whole hub'),
    new Option('--read-keys', 'let it read keys and download snapshots'),
    new Option('--expires-in <duration>', 'by default 90d'),
    output(),
  ).action(run(() => import('./commands/access.js'), 'createToken'));
  clientCommand(token, 'list', 'list the tokens', listOutput()).action(
    run(() => import('./commands/access.js'), 'listTokens'),
  );
  clientCommand(token, 'revoke <token-name>', 'end a token at once; asks first', yes()).action(
    run(() => import('./commands/access.js'), 'revokeToken'),
  );
}

function addLoginCommands(program: Command): void {
  program
    .command('login [server]')
    .summary('save a token for a hub, and use that hub from now on')
    .description('check a token with a hub, save it, and use that hub from now on')
    .addOption(server())
    .option('--token <text>', 'without it, a prompt asks for it, or it is read from standard input')
    .action(run(() => import('./commands/login.js'), 'login'));
  program
    .command('logout [server]')
    .description('forget a saved token')
    .addOption(server())
    .option('--all', 'those of every hub')
    .action(run(() => import('./commands/login.js'), 'logout'));
}

export function addAccessCommands(program: Command): void {
  addLoginCommands(program);
  clientCommand(program, 'whoami', 'show who the token speaks for, and what it may do', output()).action(
    run(() => import('./commands/access.js'), 'whoami'),
  );
  addTokenCommands(program);
  clientCommand(
    program,
    'audit',
    'list who changed what, and who read keys',
    fleetScope(),
    new Option('--name <name>', 'only for objects of this name'),
    new Option('--actor <actor>', 'such as token:shop-ci'),
    new Option('--action <action>', 'such as "read keys"'),
    new Option('--since <duration>', 'how far back').default('24h'),
    logOutput(),
  ).action(run(() => import('./commands/access.js'), 'audit'));
}
