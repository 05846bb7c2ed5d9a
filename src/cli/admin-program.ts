import { Option, type Command } from 'commander';
import { clientCommand, namespace, output, repeatable, timeout } from './options.js';

const commands = (): Promise<typeof import('./commands/access.js')> => import('./commands/access.js');

function addTokenCommands(program: Command): void {
  const token = program.command('token').description('manage the tokens of the API');
  clientCommand(
    token,
    'create <name>',
    'make a token, and print it once',
    new Option('--role <role>').choices(['viewer', 'operator', 'admin']).makeOptionMandatory(),
    repeatable('-n, --namespace <name>', 'where it holds; by default in the whole hub'),
    new Option('--read-keys', 'let it read keys and download snapshots'),
    new Option('--expires-in <duration>', 'by default 90d'),
    output(),
  ).action(async (name, options) => (await commands()).createToken(name, options));
  clientCommand(token, 'list', 'list the tokens', output()).action(async (options) =>
    (await commands()).listTokens(options),
  );
  clientCommand(token, 'revoke <name>', 'end a token at once').action(async (name, options) =>
    (await commands()).revokeToken(name, options),
  );
}

export function addAdminCommands(program: Command): void {
  addTokenCommands(program);
  clientCommand(program, 'whoami', 'show who the token speaks for, and what it may do', output()).action(
    async (options) => (await commands()).whoami(options),
  );
  clientCommand(
    program,
    'audit',
    'list who changed what, and who read keys',
    new Option('-n, --namespace <name>', 'only in this namespace'),
    new Option('--name <name>', 'only for objects of this name'),
    new Option('--actor <actor>', 'such as token:shop-ci'),
    new Option('--action <action>', 'such as "read keys"'),
    new Option('--since <duration>', 'how far back').default('24h'),
    output(),
  ).action(async (options) => (await commands()).audit(options));
  clientCommand(program, 'replicas', 'list the hubs that share the database', output()).action(async (options) =>
    (await import('./commands/replicas.js')).replicas(options),
  );
  clientCommand(
    program,
    'confirm <cluster>',
    'have the hub manage a cluster again that is ahead of its database',
    namespace(),
    timeout('1m'),
  ).action(async (cluster, options) => (await import('./commands/confirm.js')).confirm(cluster, options));
}
