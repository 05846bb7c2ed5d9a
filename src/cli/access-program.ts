import { Option, type Command } from 'commander';
import { clientCommand, fleetScope, listOutput, logOutput, output, repeatable, server, yes } from './options.js';

const commands = (): Promise<typeof import('./commands/access.js')> => import('./commands/access.js');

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
  ).action(async (name, options) => (await commands()).createToken(name, options));
  clientCommand(token, 'list', 'list the tokens', listOutput()).action(async (options) =>
    (await commands()).listTokens(options),
  );
  clientCommand(token, 'revoke <token-name>', 'end a token at once; asks first', yes()).action(async (name, options) =>
    (await commands()).revokeToken(name, options),
  );
}

function addLoginCommands(program: Command): void {
  const logins = (): Promise<typeof import('./commands/login.js')> => import('./commands/login.js');
  program
    .command('login [server]')
    .summary('save a token for a hub, and use that hub from now on')
    .description('check a token with a hub, save it, and use that hub from now on')
    .addOption(server())
    .option('--token <text>', 'without it, a prompt asks for it, or it is read from standard input')
    .action(async (named, options) => (await logins()).login(named, options));
  program
    .command('logout [server]')
    .description('forget a saved token')
    .addOption(server())
    .option('--all', 'those of every hub')
    .action(async (named, options) => (await logins()).logout(named, options));
}

export function addAccessCommands(program: Command): void {
  addLoginCommands(program);
  clientCommand(program, 'whoami', 'show who the token speaks for, and what it may do', output()).action(
    async (options) => (await commands()).whoami(options),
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
  ).action(async (options) => (await commands()).audit(options));
}
