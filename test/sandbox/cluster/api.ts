import { readFileSync } from 'node:fs';
import { Agent, request } from 'undici';
import { parse } from 'yaml';
import type { KubeCluster } from './handle.js';

export interface Api {
  /** Rejects unless the status is 2xx. */
  send(method: 'GET' | 'POST' | 'PUT' | 'DELETE', path: string, body?: object): Promise<string>;
  get<T>(path: string): Promise<T>;
  /** Resolves when one of the list's objects has changed since that version, or after a few seconds. */
  untilChanged(path: string, resourceVersion: string, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

interface Kubeconfig {
  clusters: [{ cluster: { server: string; 'certificate-authority-data': string } }];
  users: [{ user: { token: string } }];
}

const WATCH_SECONDS = 10;

/** A client for polling, where starting kubectl each time would cost too much. */
export function connectApi({ kubeconfigPath }: KubeCluster): Api {
  const { clusters, users } = parse(readFileSync(kubeconfigPath, 'utf8')) as Kubeconfig;
  const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
  const dispatcher = new Agent({ connect: { ca: Buffer.from(ca, 'base64'), timeout: 5000 }, headersTimeout: 5000 });
  const headers = { authorization: `Bearer ${users[0].user.token}`, 'content-type': 'application/json' };

  const send: Api['send'] = async (method, path, body) => {
    const response = await request(server + path, { dispatcher, method, headers, body: JSON.stringify(body) });
    const text = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${method} ${path} got ${response.statusCode}: ${text}`);
    return text;
  };
  return {
    send,
    get: async <T>(path: string) => JSON.parse(await send('GET', path)) as T,
    async untilChanged(path, resourceVersion, signal) {
      const url = `${server}${path}?watch=true&resourceVersion=${resourceVersion}&timeoutSeconds=${WATCH_SECONDS}`;
      const { body } = await request(url, { dispatcher, headers, signal });
      await body[Symbol.asyncIterator]().next();
    },
    close: () => dispatcher.destroy(),
  };
}
