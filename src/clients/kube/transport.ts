import { Agent, request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest, type RequestOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { codeOf } from '../../lib/errors.js';
import { checkFence } from '../../lib/fence.js';
import { fingerprint } from '../../lib/json.js';
import { HUB_VERSION } from '../../lib/version.js';
import { runExecPlugin } from './exec-plugin.js';
import { fileReferences, inlineFiles } from './kubeconfig-files.js';
import type { Kubeconfig, KubeconfigCluster, KubeconfigUser } from './kubeconfig.js';

export interface TransportRequest {
  method: string;
  path: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
  signal: AbortSignal;
}

interface Login {
  agent: Agent;
  headers: OutgoingHttpHeaders;
  /** Identifies the TLS material that the agent was built with. */
  tlsFingerprint: string;
  renewAt: number;
}

/** Kubernetes rotates projected tokens on disk, so files are read again this often. */
const REREAD_FILES_MS = 60_000;
const RENEW_EARLY_MS = 30_000;
const SOONEST_RENEWAL_MS = 1000;

function headersFor(user: KubeconfigUser): OutgoingHttpHeaders {
  const basic = user.username && `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
  const headers = {
    'user-agent': `etcdhub/${HUB_VERSION}`,
    authorization: user.token ? `Bearer ${user.token.trim()}` : basic,
    'impersonate-user': user.as,
    'impersonate-uid': user['as-uid'],
    'impersonate-group': user['as-groups'],
  };
  return Object.fromEntries(Object.entries(headers).filter(([, value]) => value?.length));
}

function createDirectAgent({ cluster, user }: Kubeconfig): Agent {
  if (cluster.server.startsWith('http:')) return new Agent({ keepAlive: true });
  const decode = (data?: string): Buffer | undefined => (data ? Buffer.from(data, 'base64') : undefined);
  // Made once: reading the certificates for each connection would cost as much as its handshake.
  const secureContext = createSecureContext({
    ca: decode(cluster['certificate-authority-data']),
    cert: decode(user['client-certificate-data']),
    key: decode(user['client-key-data']),
  });
  return new HttpsAgent({
    keepAlive: true,
    secureContext,
    rejectUnauthorized: cluster['insecure-skip-tls-verify'] !== true,
    ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] }),
  });
}

/** The library knows the kinds of proxy. It is given inline data only, since it would read a path or run a command. */
async function createProxyAgent({ cluster, user }: Kubeconfig): Promise<Agent> {
  // Loading the library takes as long as a third of the hub's start.
  const { KubeConfig } = await import('@kubernetes/client-node');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: cluster.server,
      caData: cluster['certificate-authority-data'],
      skipTLSVerify: cluster['insecure-skip-tls-verify'] === true || cluster.server.startsWith('http:'),
      tlsServerName: cluster['tls-server-name'],
      proxyUrl: cluster['proxy-url'],
    },
    { name: 'user', certData: user['client-certificate-data'], keyData: user['client-key-data'] },
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  // As built, the agent would make a TLS connection for every request.
  return Object.assign(options.agent as Agent, { keepAlive: true });
}

/** A proxy resolves the server's name itself, so with a proxy only the proxy's own address is checked at the dial. */
function guardAgent(agent: Agent, { server, 'proxy-url': proxy }: KubeconfigCluster, addresses: AddressPolicy): void {
  const direct = addresses.guard(new URL(server).hostname);
  const toProxy = proxy && addresses.guard(new URL(proxy).hostname);
  // The HTTP and the SOCKS agent each take the options of their own connection under another name.
  if (toProxy) Object.assign(agent, { proxyRequestOptions: toProxy, socketOptions: toProxy });
  else Object.assign((agent as Agent & { options: object }).options, direct);
}

/** Authenticated HTTP to one API server, over persistent connections. */
export class KubeTransport {
  private login?: Login;
  private renewal?: Promise<Login>;

  constructor(
    private readonly kubeconfig: Kubeconfig,
    private readonly addresses?: AddressPolicy,
  ) {}

  urlOf(path: string): string {
    return this.kubeconfig.cluster.server.replace(/\/+$/, '') + path;
  }

  /** The agent and headers for a request. Callers that arrive during a renewal share it. */
  async credentials(): Promise<{ agent: Agent; headers: OutgoingHttpHeaders }> {
    if (this.login && Date.now() < this.login.renewAt) return this.login;
    this.renewal ??= this.renew().finally(() => (this.renewal = undefined));
    return this.renewal;
  }

  /** Resolves once the response's headers have arrived. */
  async send({ method, path, headers, body, signal }: TransportRequest): Promise<IncomingMessage> {
    const login = await this.credentials();
    if (method !== 'GET') checkFence();
    const url = this.urlOf(path);
    const options = { method, signal, agent: login.agent, headers: { ...login.headers, ...headers } };
    const request = (url.startsWith('https:') ? httpsRequest : httpRequest)(url, options);
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request.on('response', resolve).on('error', reject).end(body);
      });
      if (response.statusCode === 401) this.renewSoon();
      return response;
    } catch (error) {
      const closedWhileIdle = request.reusedSocket && codeOf(error) === 'ECONNRESET';
      if (closedWhileIdle && method === 'GET') return this.send({ method, path, headers, signal });
      throw error;
    }
  }

  /** After a silent network drop every idle connection is dead, and each would cost a request its whole deadline. */
  dropIdleConnections(): void {
    for (const socket of Object.values(this.login?.agent.freeSockets ?? {}).flat()) socket?.destroy();
  }

  close(): void {
    this.login?.agent.destroy();
  }

  private renewSoon(): void {
    if (this.login) this.login.renewAt = Math.min(this.login.renewAt, Date.now() + SOONEST_RENEWAL_MS);
  }

  private async renew(): Promise<Login> {
    const { cluster, user, contextName } = await inlineFiles(this.kubeconfig);
    let renewAt = fileReferences(this.kubeconfig).length > 0 ? Date.now() + REREAD_FILES_MS : Infinity;
    if (user.exec) {
      const issued = await runExecPlugin(user.exec, cluster);
      const encode = (pem?: string): string | undefined => pem && Buffer.from(pem).toString('base64');
      user.token = issued.token;
      user['client-certificate-data'] = encode(issued.clientCertificateData) ?? user['client-certificate-data'];
      user['client-key-data'] = encode(issued.clientKeyData) ?? user['client-key-data'];
      const expiresAt = Date.parse(issued.expirationTimestamp ?? '') || Infinity;
      renewAt = Math.min(renewAt, Math.max(expiresAt - RENEW_EARLY_MS, Date.now() + SOONEST_RENEWAL_MS));
    }
    const tlsFingerprint = fingerprint([cluster, user['client-certificate-data'], user['client-key-data']]);
    let agent = this.login?.tlsFingerprint === tlsFingerprint ? this.login.agent : undefined;
    if (!agent) {
      this.dropIdleConnections();
      const inlined = { cluster, user, contextName };
      agent = cluster['proxy-url'] ? await createProxyAgent(inlined) : createDirectAgent(inlined);
      if (this.addresses) guardAgent(agent, cluster, this.addresses);
    }
    this.login = { agent, headers: headersFor(user), tlsFingerprint, renewAt };
    return this.login;
  }
}
