import { parseEndpoint, type Endpoint } from '../../lib/address.js';

export interface ClusterAddresses {
  name: string;
  /** Every client URL that the cluster is known by. */
  urls: string[];
}

function withoutDomain(host: string): string {
  return host.replace(/(?<=\.svc)\..*$/, '');
}

/** Inside Kubernetes, `a` and `a.b` are short for the Service `a.b.svc`. */
function leadsTo(given: Endpoint, known: Endpoint | undefined): boolean {
  if (known?.port !== given.port) return false;
  const [short, full] = [withoutDomain(given.host), withoutDomain(known.host)];
  return short === full || (full.endsWith('.svc') && full.startsWith(`${short}.`));
}

/** The clusters that have a client URL's address, or else the cluster whose name is the URL's host. */
export function matchClusterUrl<Cluster extends ClusterAddresses>(url: string, clusters: Cluster[]): Cluster[] {
  const given = parseEndpoint(url);
  if (!given) return [];
  const addressed = clusters.filter(({ urls }) => urls.some((known) => leadsTo(given, parseEndpoint(known))));
  return addressed.length > 0 ? addressed : clusters.filter(({ name }) => name === given.host);
}
