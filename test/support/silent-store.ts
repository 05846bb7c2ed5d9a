import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { secretManifest } from './test-hub.js';

/** A stand-in for a bucket that takes requests and answers none, until it is told to refuse them. */
export async function startSilentStore() {
  const held: ServerResponse[] = [];
  let isRefusing = false;
  const refuse = (response: ServerResponse) => response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>');
  const server = createServer(({ method }, response) => {
    if (isRefusing || method !== 'HEAD') refuse(response);
    else held.push(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    secretIn: (namespace: string) =>
      secretManifest(`${namespace}/silent`, { AWS_ACCESS_KEY_ID: 'any', AWS_SECRET_ACCESS_KEY: 'any' }),
    destination: { objectURLTemplate: 's3://silent/{{ .UID }}', endpoint, secretRef: { name: 'silent' } },
    held: () => held.length,
    refuseOldest: () => void refuse(held.shift()!),
    refuseAll() {
      isRefusing = true;
      for (const response of held.splice(0)) refuse(response);
    },
    close: () => server.close().closeAllConnections(),
  };
}
