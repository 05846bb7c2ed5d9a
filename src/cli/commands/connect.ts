import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { constants } from 'node:os';
import { pipeline } from 'node:stream/promises';
import { createWebSocketStream } from 'ws';
import type { EtcdUser } from '../../api/user.js';
import { messageOf } from '../../lib/errors.js';
import { Api, type ServerOptions } from '../api.js';
import { conditionOf } from '../conditions.js';
import { CommandError, usageError } from '../exit.js';
import { apiPathOf, idOf, parseObjectRef } from '../object-ref.js';
import { print, printStderr } from '../output.js';

export interface ConnectOptions extends ServerOptions {
  namespace?: string;
  user?: string;
  port?: string;
}

/** The hub has the certificates and the login, and etcdctl refuses a flag whose variable is set too. */
const REPLACED_VARIABLES = /^ETCDCTL_(CACERT|CERT|KEY|USER|PASSWORD|DISCOVERY_SRV|INSECURE_\w+)$/;

async function listen(port: number, onClient: (client: Socket) => void): Promise<Server> {
  const server = createServer({ pauseOnConnect: true, noDelay: true }, onClient);
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new CommandError(`Cannot listen on port ${port}: ${messageOf(error)}. Choose another --port.`);
  });
  return server;
}

/** Resolves to the exit code, as a shell would give it. */
async function runCommand([program = '', ...args]: string[], endpoint: string): Promise<number> {
  const kept = Object.entries(process.env).filter(([name]) => !REPLACED_VARIABLES.test(name));
  const child = spawn(program, args, {
    stdio: 'inherit',
    env: { ...Object.fromEntries(kept), ETCDCTL_ENDPOINTS: endpoint },
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, 'exit').catch((error: unknown) => {
    throw new CommandError(`Cannot run ${program}: ${messageOf(error)}. Check that it is installed.`);
  })) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

export async function connect(name: string, command: string[], options: ConnectOptions): Promise<number | undefined> {
  const cluster = parseObjectRef('clusters', name, options.namespace);
  const user = options.user === undefined ? undefined : parseObjectRef('users', options.user, cluster.namespace);
  if (user && user.namespace !== cluster.namespace)
    throw usageError(`--user must be in the cluster's namespace, ${cluster.namespace}.`);
  const port = Number(options.port ?? 0);
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw usageError('--port takes a number from 1 to 65535.');
  const api = new Api(options);
  const open = (): ReturnType<Api['openWebSocket']> =>
    api.openWebSocket(`${apiPathOf(cluster)}/connect`, { user: user?.name });
  // A refusal is clearer now than as a client's broken connection.
  (await open()).terminate();
  const enforced = user && conditionOf((await api.call<EtcdUser>('GET', apiPathOf(user))).status, 'Enforced');
  if (enforced?.status === 'False') printStderr(`warning: ${enforced.message}`);

  const clients = new Set<Socket>();
  const server = await listen(port, (client) => {
    clients.add(client.on('error', () => undefined).on('close', () => clients.delete(client)));
    open()
      .then(
        (socket) => {
          const tunnel = createWebSocketStream(socket);
          return pipeline(client, tunnel, client)
            .catch(() => undefined)
            .finally(() => socket.terminate());
        },
        (error: unknown) => printStderr(messageOf(error)),
      )
      .finally(() => client.destroy())
      .catch(() => undefined);
  });
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  if (command.length === 0) {
    print(endpoint);
    printStderr(
      `Connected to ${idOf(cluster)}, ${user ? `as ${user.name}` : 'for reading'}. Every program on this machine can use that port. Press Ctrl-C to end.`,
    );
    return undefined;
  }
  return runCommand(command, endpoint).finally(() => {
    server.close();
    for (const client of clients) client.destroy();
  });
}
