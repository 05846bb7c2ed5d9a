import { HttpsProxyAgent } from 'hpagent';
import { HttpProxyAgent } from 'http-proxy-agent';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { SocksProxyAgent } from 'socks-proxy-agent';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { forNodeAgent, proxyFor } from '../../lib/proxy-variables.js';

const KEPT = { keepAlive: true };

/** The agent for a store's server. `addresses` is for a server that a user has named. */
export async function agentFor(server: string, addresses?: AddressPolicy): Promise<HttpAgent> {
  const [{ hostname, protocol }, proxy] = [new URL(server), proxyFor(server)];
  if (!proxy) return new (protocol === 'https:' ? HttpsAgent : HttpAgent)({ ...KEPT, ...addresses?.guard(hostname) });
  await addresses?.checkProxied(hostname);
  if (proxy.startsWith('socks')) return new SocksProxyAgent(forNodeAgent(proxy), KEPT);
  // Many proxies open a tunnel only to port 443, so plain HTTP is forwarded instead.
  return protocol === 'https:' ? new HttpsProxyAgent({ ...KEPT, proxy }) : new HttpProxyAgent(proxy, KEPT);
}
