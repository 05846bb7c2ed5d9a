export interface Address {
  /** A name or an IP address, without brackets. */
  host: string;
  port: number;
}

export interface Endpoint extends Address {
  tls: boolean;
}

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Reads `host:port` or `[::1]:port`. */
export function parseAddress(text: string): Address | undefined {
  const match = /^(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+)):(\d{1,5})$/i.exec(text);
  const host = match?.[1] ?? match?.[2];
  const port = Number(match?.[3]);
  return host && port <= 65535 ? { host: host.toLowerCase(), port } : undefined;
}

/** Reads `http://host:port` or `https://host:port`. Without a port, the scheme's own applies, as it does in etcdctl. */
export function parseEndpoint(text: string): Endpoint | undefined {
  const [, scheme, authority = ''] = /^(https?):\/\/([^/]+)\/?$/.exec(text) ?? [];
  const tls = scheme === 'https';
  const address = parseAddress(authority) ?? parseAddress(`${authority}:${tls ? 443 : 80}`);
  return address && address.port > 0 ? { ...address, tls } : undefined;
}

export function formatEndpoint(endpoint: Endpoint): string {
  return `${endpoint.tls ? 'https' : 'http'}://${formatAddress(endpoint)}`;
}

export function isLoopback(url: string): boolean {
  return ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname);
}
