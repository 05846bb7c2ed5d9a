import { parseAddress, parseEndpoint } from '../lib/address.js';
import { isObject, valueAt, type JsonObject } from '../lib/json.js';
import { privilegesIn } from './pod-privileges.js';

/** Something outside its own namespace that a manifest asks the hub to touch. */
export type Reach = { path: string } & (
  | { to: 'host'; host: string }
  // `target` tells two reaches of one kind apart.
  | { to: 'namespace'; namespace: string; target: unknown }
  | {
      to: 'cloud identity' | 'backup folder' | 'privileges' | 'every namespace' | 'shared issuer';
      target: unknown;
    }
);

const PLACEMENT = 'placement';
/** With these fields, a cluster in another namespace could read Secrets or volumes there, or enter more contexts. */
const GOES_WITH_PLACEMENT = new Set([
  'image',
  'pod',
  'args',
  'providerOptions',
  'issuerRef',
  'adopt',
  'context',
  'contextSelector',
]);

/** These fields decide what runs in a pod and where, and so who gets to use its privileges. */
const GOES_WITH_PRIVILEGES = new Set([
  'image',
  'pod',
  'args',
  'providerOptions',
  'helperImage',
  'context',
  'contextSelector',
  'targetNamespace',
]);

/** Users choose the keys of these maps, so those keys are not taken for field names. */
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
  // An endpoint in `addressMap` is not dialled itself. Every address is checked again when it is dialled.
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
  // An endpoint redirects whichever object is meant, and the credentials that go with it.
  const isBucket = typeof endpoint === 'string' || (typeof url === 'string' && !isFile(url));
  if (!isBucket || valueAt(object, ['secretRef', 'name'])) return [];
  return [{ path: `${at}secretRef`, to: 'cloud identity', target: [url, endpoint] }];
}

/** Each mapping in a value, at any depth, with the prefix of its fields' paths. */
export function mappingsIn(value: unknown, path: string): [JsonObject, string][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => mappingsIn(item, `${path}[${index}]`));
  if (!isObject(value)) return [];
  const at = path && `${path}.`;
  const nested = Object.entries(value).flatMap(([key, one]) => (FREE_FORM.has(key) ? [] : mappingsIn(one, at + key)));
  return [[value, at], ...nested];
}

function namespacesIn({ targetNamespace, pods, metrics }: JsonObject, at: string): Reach[] {
  const { namespace, selector, credentials, port = 2379 } = isObject(pods) ? pods : {};
  const into = (name: unknown, field: string, target: unknown): Reach[] =>
    typeof name === 'string' ? [{ path: at + field, to: 'namespace', namespace: name, target }] : [];
  return [
    ...into(targetNamespace, 'targetNamespace', PLACEMENT),
    ...into(namespace, 'pods.namespace', [selector, port, credentials, metrics]),
  ];
}

/** The whole spec is the target: whoever could change the rest could send every namespace's data elsewhere. */
function everyNamespaceIn(object: JsonObject, at: string): Reach[] {
  return object.allNamespaces === true ? [{ path: `${at}allNamespaces`, to: 'every namespace', target: object }] : [];
}

/** Whoever gets a certificate from an issuer that other namespaces use can log in to their clusters with it. */
function sharedIssuerIn(object: JsonObject, at: string): Reach[] {
  return Object.entries(object).flatMap(([field, target]): Reach[] => {
    const isShared = /issuerRef$/i.test(field) && isObject(target) && /Cluster/.test(String(target.kind));
    return isShared ? [{ path: `${at}${field}.kind`, to: 'shared issuer', target }] : [];
  });
}

function deliveriesIn({ deliverTo }: JsonObject, at: string): Reach[] {
  return (Array.isArray(deliverTo) ? deliverTo : []).flatMap((target: unknown, index): Reach[] => {
    const namespace = valueAt(target, ['namespace']);
    const path = `${at}deliverTo[${index}].namespace`;
    return typeof namespace === 'string' ? [{ path, to: 'namespace', namespace, target }] : [];
  });
}

function privilegesOfPod({ pod, priorityClassName }: JsonObject, at: string): Reach[] {
  const inPod = isObject(pod) ? privilegesIn(pod, `${at}pod`) : [];
  const inOptions = at.includes('providerOptions.') ? privilegesIn({ priorityClassName }, at.slice(0, -1)) : [];
  return [...inPod, ...inOptions].map((path) => ({ path, to: 'privileges', target: pod ?? priorityClassName }));
}

/** The fields of a spec that make use of a placement or of privileges, if such are among `reaches`. */
export function reachThrough(spec: unknown, reaches: Reach[]): Reach[] {
  const through = (granted: Reach | undefined, fields: Set<string>): Reach[] =>
    mappingsIn(spec, 'spec').flatMap(([object, at]) =>
      Object.entries(object).flatMap(([key, value]) =>
        granted && fields.has(key) && value ? [{ ...granted, path: at + key, target: [key, value] }] : [],
      ),
    );
  const placement = reaches.find((reach) => reach.to === 'namespace' && reach.target === PLACEMENT);
  const privileges = reaches.find(({ to }) => to === 'privileges');
  return [...through(placement, GOES_WITH_PLACEMENT), ...through(privileges, GOES_WITH_PRIVILEGES)];
}

/**
 * Finds reaches by field name at any depth, so that templates, overrides and future kinds are covered.
 * The value need not have been checked.
 */
export function reachOf(value: unknown, path: string): Reach[] {
  return mappingsIn(value, path).flatMap((mapping) =>
    [namespacesIn, everyNamespaceIn, storesIn, hostsIn, sharedIssuerIn, deliveriesIn, privilegesOfPod].flatMap((find) =>
      find(...mapping),
    ),
  );
}

/** A new backup that has already run names its object in `status`. For a file, its record names the owner. */
export function reachOfBackupStatus({ spec, status }: { spec?: unknown; status?: unknown }): Reach[] {
  const [objectURL, destination] = [valueAt(status, ['objectURL']), valueAt(spec, ['destination'])];
  if (typeof objectURL !== 'string' || isFile(objectURL) || !isObject(destination)) return [];
  // The Secret counts only if the template names a bucket. With a file template, an edit could remove it.
  const secretRef = isFile(String(destination.objectURLTemplate)) ? undefined : destination.secretRef;
  return storesIn({ objectURL, secretRef }, 'spec.destination.');
}
