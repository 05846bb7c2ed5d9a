import { Agent, request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest, type RequestOptions } from 'node:https';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { codeOf } from '../../lib/errors.js';
import { checkFence } from '../../lib/fence.js';
import { fingerprint } from '../../lib/json.js';
import { forNodeAgent, proxyFor } from '../../lib/proxy-variables.js';
import { secureContextFor } from '../../lib/trust.js';
import { HUB_VERSION } from '../../lib/version.js';
import { runExecPlugin } from './exec-plugin.js';
import { fileReferences, inlineFiles } from './kubeconfig-files.js';
import type { Kubeconfig, KubeconfigCluster } from './kubeconfig.js';

export interface TransportRequest {
  method: string;
  path: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
  signal: AbortSignal;
}

interface Login {
  credentials: { agent: Agent; headers: OutgoingHttpHeaders; auth?: string };
  /** Identifies the TLS material that the agent was built with. */
  tlsFingerprint: string;
  renewAt: number;
}

/** Kubernetes rotates projected tokens on disk, so files are read again this often. */
const REREAD_FILES_MS = 60_000;
const RENEW_EARLY_MS = 30_000;
const SOONEST_RENEWAL_MS = 1000;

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
  async credentials(): Promise<Login['credentials']> {
    if (this.login && Date.now() < this.login.renewAt) return this.login.credentials;
    this.renewal ??= this.renew().finally(() => (this.renewal = undefined));
    return (await this.renewal).credentials;
  }

  /** Resolves once the response's headers have arrived. */
  async send({ method, path, headers, body, signal }: TransportRequest): Promise<IncomingMessage> {
    const login = await this.credentials();
    if (method !== 'GET') checkFence();
    const url = this.urlOf(path);
    const options = { ...login, method, signal, headers: { ...login.headers, ...headers } };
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
    for (const socket of Object.values(this.login?.credentials.agent.freeSockets ?? {}).flat()) socket?.destroy();
  }

  close(): void {
    this.login?.credentials.agent.destroy();
  }

  private renewSoon(): void {
    if (this.login) this.login.renewAt = Math.min(this.login.renewAt, Date.now() + SOONEST_RENEWAL_MS);
  }

  private async renew(): Promise<Login> {
    const { cluster, user, contextName } = await inlineFiles(this.kubeconfig);
    const proxy = cluster['proxy-url'] || proxyFor(cluster.server);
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
    const options = await requestOptionsFor({ cluster, user, contextName }, proxy);
    const kept = this.login?.tlsFingerprint === tlsFingerprint ? this.login.credentials.agent : undefined;
    if (!kept) this.dropIdleConnections();
    const agent = kept ?? pooledAgent(options, cluster, proxy, this.addresses);
    const credentials = { agent, headers: options.headers, auth: options.auth ?? undefined };
    this.login = { credentials, tlsFingerprint, renewAt };
    return this.login;
  }
}

type KubeRequestOptions = RequestOptions & { headers: OutgoingHttpHeaders };

/**
 * Has `KubeConfig` work out the login, TLS and proxy. It is given inline fields by name: its own reader opens files that
 * the guard does not know, and its plugins have no timeout.
 */
async function requestOptionsFor(
  { cluster, user }: Kubeconfig,
  proxy: string | undefined,
): Promise<KubeRequestOptions> {
  // Loading the library takes a second, which few commands of the CLI need to wait for.
  const { KubeConfig } = await import('@kubernetes/client-node');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: cluster.server,
      caData: cluster['certificate-authority-data'],
      skipTLSVerify: cluster['insecure-skip-tls-verify'] === true || cluster.server.startsWith('http:'),
      tlsServerName: cluster['tls-server-name'],
      proxyUrl: proxy && forNodeAgent(proxy),
    },
    {
      name: 'user',
      certData: user['client-certificate-data'],
      keyData: user['client-key-data'],
      token: user.token?.trim(),
      username: user.username,
      password: user.password ?? '',
      impersonateUser: user.as || undefined,
    },
  );
  const headers: OutgoingHttpHeaders = { 'user-agent': `etcdhub/${HUB_VERSION}` };
  // The library knows only the name of an impersonated user.
  if (user['as-uid']) headers['impersonate-uid'] = user['as-uid'];
  if (user['as-groups']?.length) headers['impersonate-group'] = user['as-groups'];
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {}))
    headers[`impersonate-extra-${encodeURIComponent(key)}`] = values;
  const options = { headers, rejectUnauthorized: true };
  await config.applyToHTTPSOptions(options);
  return options;
}

/** The library's agent would make a connection for every request, and dial any address. */
function pooledAgent(
  { agent, ca, cert, key, rejectUnauthorized, servername }: RequestOptions,
  { server, 'proxy-url': ownProxy }: KubeconfigCluster,
  proxy: string | undefined,
  addresses?: AddressPolicy,
): Agent {
  const direct = addresses?.guard(new URL(server).hostname);
  // Made once: reading the certificates for each connection would cost as much as its handshake.
  const tls = { secureContext: secureContextFor({ ca, cert, key }), rejectUnauthorized, servername };
  if (proxy) {
    // A proxy resolves the server's name itself, so only the address of a kubeconfig's proxy is checked at the dial.
    const toProxy = (ownProxy && addresses?.guard(new URL(ownProxy).hostname)) || {};
    const { options } = agent as HttpsAgent;
    // The library passes no options to its HTTP and SOCKS agents, which each have their own name for these.
    const own = {
      keepAlive: true,
      proxyRequestOptions: toProxy,
      socketOptions: toProxy,
      options: { ...options, ...tls },
    };
    return Object.assign(agent as Agent, own);
  }
  return server.startsWith('http:')
    ? new Agent({ keepAlive: true, ...direct })
    : new HttpsAgent({ keepAlive: true, ...tls, ...direct });
}
