import { BlockList, isIP } from 'node:net';
import { isNetwork } from './address-policy.js';

/** As in Go, the upper-case name wins, and an empty value counts as none. */
function variable(environment: NodeJS.ProcessEnv, name: string): string {
  return environment[name] || environment[name.toLowerCase()] || '';
}

function isInNetwork(host: string, network: string): boolean {
  const [address = '', bits] = network.split('/');
  if (isIP(host) !== isIP(address)) return false;
  const [list, family] = [new BlockList(), isIP(host) === 6 ? ('ipv6' as const) : ('ipv4' as const)];
  list.addSubnet(address, Number(bits ?? (family === 'ipv6' ? 128 : 32)), family);
  return list.check(host, family);
}

function isExempt(host: string, port: string, entry: string): boolean {
  if (isNetwork(entry)) return isInNetwork(host, entry);
  const [, name = '', onlyPort = port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (onlyPort !== port || name === '') return false;
  if (isIP(name)) return isInNetwork(host, name);
  return name === '*' || (/^\*?\./.test(name) ? host.endsWith(name.replace('*', '')) : `.${host}`.endsWith(`.${name}`));
}

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` give for a URL, by the rules that kubectl follows. */
export function proxyFor(target: string, environment = process.env): string | undefined {
  const url = new URL(target);
  const isTls = url.protocol === 'https:';
  const proxy = variable(environment, isTls ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), url.port || (isTls ? '443' : '80')];
  const exempt = ['127.0.0.0/8', '::1', ...variable(environment, 'NO_PROXY').toLowerCase().split(',')];
  if (!proxy || host === 'localhost' || exempt.some((entry) => isExempt(host, port, entry.trim()))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** Go has a SOCKS proxy resolve the server's name. Node's agent does so only for the scheme socks5h. */
export function forNodeAgent(proxy: string): string {
  return proxy.replace(/^socks5:/, 'socks5h:');
}
