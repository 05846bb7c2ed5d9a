import { isObject, valueAt, type JsonObject } from '../support/json.js';
import { parseAddress, parseEndpoint } from './address.js';

/** Something outside its own namespace that a manifest asks the hub to touch. */
export type Reach = { path: string } & (
  | { to: 'namespace'; namespace: string }
  | { to: 'host'; host: string }
  // `target` tells two of a kind apart.
  | { to: 'cloud identity' | "operator's identity" | 'backup folder'; target: unknown }
);

/** Their keys are the user's own words. */
const FREE_FORM = new Set(['labels', 'annotations', 'matchLabels', 'nodeSelector', 'addressMap']);

function isFile(url: string): boolean {
  return url.startsWith('file://');
}

function hostOf(url: unknown): string | undefined {
  if (typeof url !== 'string') return undefined;
  return (parseEndpoint(url) ?? parseAddress(url))?.host ?? URL.parse(url)?.hostname;
}

function hostsIn(object: JsonObject, at: string): Reach[] {
  const { endpoints, addressMap, endpoint, clusterURL } = object;
  const mapped = isObject(addressMap) ? Object.values(addressMap) : [];
  // An endpoint may be mapped, and then is not dialled. Each address is checked again when it is.
  const dialled = Array.isArray(endpoints) && mapped.length === 0 ? endpoints : [];
  const urls = { endpoints: dialled, addressMap: mapped, endpoint: [endpoint], clusterURL: [clusterURL] };
  return Object.entries(urls).flatMap(([field, given]) =>
    given.flatMap((url) => hostOf(url) || []).map((host): Reach => ({ path: at + field, to: 'host', host })),
  );
}

function storesIn(object: JsonObject, at: string): Reach[] {
  const { objectURLTemplate, objectURL, endpoint } = object;
  const url = objectURLTemplate ?? objectURL;
  if (typeof objectURL === 'string' && isFile(objectURL))
    return [{ path: `${at}objectURL`, to: 'backup folder', target: objectURL }];
  // Without a URL, an endpoint redirects that of a backup, and whatever credentials go with it.
  const isBucket = typeof url === 'string' ? !isFile(url) : typeof endpoint === 'string';
  if (!isBucket || valueAt(object, ['secretRef', 'name'])) return [];
  return [{ path: `${at}secretRef`, to: 'cloud identity', target: [url, endpoint] }];
}

function namespacesIn(object: JsonObject, at: string): Reach[] {
  const given = { targetNamespace: object.targetNamespace, 'pods.namespace': valueAt(object, ['pods', 'namespace']) };
  return Object.entries(given).flatMap(([field, namespace]): Reach[] =>
    typeof namespace === 'string' ? [{ path: at + field, to: 'namespace', namespace }] : [],
  );
}

/**
 * Goes by the names of fields at any depth, so that templates, overrides and kinds that are added later are covered.
 * The value need not have been checked.
 */
export function reachOf(value: unknown, path: string): Reach[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => reachOf(item, `${path}[${index}]`));
  if (!isObject(value)) return [];
  const at = path && `${path}.`;
  const nested = Object.entries(value).flatMap(([key, one]) => (FREE_FORM.has(key) ? [] : reachOf(one, at + key)));
  return [...namespacesIn(value, at), ...storesIn(value, at), ...hostsIn(value, at), ...nested];
}

/** A new backup whose status says that it has run names its object there. A file's record then says whose it is. */
export function reachOfReported({ spec, status }: { spec?: unknown; status?: unknown }): Reach[] {
  const [objectURL, destination] = [valueAt(status, ['objectURL']), valueAt(spec, ['destination'])];
  if (typeof objectURL !== 'string' || isFile(objectURL) || !isObject(destination)) return [];
  return storesIn({ objectURL, secretRef: destination.secretRef }, 'spec.destination.');
}
