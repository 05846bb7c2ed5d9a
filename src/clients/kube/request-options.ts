import { Agent, type OutgoingHttpHeaders } from 'node:http';
import { Agent as HttpsAgent, type RequestOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { HUB_VERSION } from '../../lib/version.js';
import type { Kubeconfig, KubeconfigCluster } from './kubeconfig.js';

export type KubeRequestOptions = RequestOptions & { headers: OutgoingHttpHeaders };

/**
 * Has `KubeConfig` work out the login, TLS and proxy. It is given inline fields by name: its own reader opens files that
 * the guard does not know, and its plugins have no timeout.
 */
export async function requestOptionsFor({ cluster, user }: Kubeconfig): Promise<KubeRequestOptions> {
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
      proxyUrl: cluster['proxy-url'],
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
  const options = { headers, rejectUnauthorized: true };
  await config.applyToHTTPSOptions(options);
  return options;
}

/** The library's agent would make a connection for every request, and dial any address. */
export function pooledAgent(
  { agent, ca, cert, key, rejectUnauthorized, servername }: RequestOptions,
  { server, 'proxy-url': proxy }: KubeconfigCluster,
  addresses?: AddressPolicy,
): Agent {
  const direct = addresses?.guard(new URL(server).hostname);
  if (proxy) {
    // A proxy resolves the server's name itself, so only the proxy's own address is checked at the dial.
    const toProxy = addresses?.guard(new URL(proxy).hostname) ?? {};
    // The library passes no options to its HTTP and SOCKS agents, which each have their own name for these.
    return Object.assign(agent as Agent, { keepAlive: true, proxyRequestOptions: toProxy, socketOptions: toProxy });
  }
  if (server.startsWith('http:')) return new Agent({ keepAlive: true, ...direct });
  // Made once: reading the certificates for each connection would cost as much as its handshake.
  const secureContext = createSecureContext({ ca, cert, key });
  return new HttpsAgent({ keepAlive: true, secureContext, rejectUnauthorized, servername, ...direct });
}
