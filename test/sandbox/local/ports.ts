import { randomInt } from 'node:crypto';
import { connect, createServer } from 'node:net';

// The range is below the kernel's ephemeral ports, so that no outgoing connection takes a stopped member's port.
const FIRST_PORT = 12_000;
const LAST_PORT = 30_000;

const handedOut = new Set<number>();

export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(FIRST_PORT, LAST_PORT);
    // Workers split the ports into odd and even, so that none takes the port of a member that another has stopped.
    if (port % 2 !== Number(process.env.TEST_SLOT ?? process.env.VITEST_POOL_ID ?? 0) % 2) continue;
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await canListen(port)) return port;
  }
}

export function acceptsConnections(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}

function canListen(port: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const server = createServer()
      .on('error', (error: NodeJS.ErrnoException) => (error.code === 'EADDRINUSE' ? resolve(false) : reject(error)))
      .listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}
