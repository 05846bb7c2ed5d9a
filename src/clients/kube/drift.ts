import { formatPath, isObject, sameJson } from '../../lib/json.js';
import { compareQuantities } from '../../lib/quantity.js';

type Path = (string | number)[];

export interface Drift {
  path: string;
  live: unknown;
}

/** Keys by which Kubernetes merges the lists of its own kinds. */
const MERGE_KEYS = ['mountPath', 'name'];

/** Kubernetes leaves zero values out when it stores one of its own kinds. */
function isZero(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isZero);
  return !value;
}

function sameScalar(desired: unknown, live: unknown, path: Path): boolean {
  if (desired === live) return true;
  const isQuantity = ['requests', 'limits'].includes(String(path.at(-2))) || path.at(-1) === 'divisor';
  return isQuantity && compareQuantities(desired as string, live as string) === 0;
}

function compareLists(desired: unknown[], live: unknown[], path: Path, atomicLists: boolean): Drift[] {
  const key = MERGE_KEYS.find((candidate) => desired.every((item) => isObject(item) && candidate in item));
  if (atomicLists || desired.length === 0 || key === undefined) {
    if (desired.length !== live.length) return [{ path: formatPath(path), live }];
    return desired.flatMap((item, index) => compare(item, live[index], [...path, index], atomicLists));
  }
  const keyOf = (item: unknown): unknown => (isObject(item) ? item[key] : undefined);
  return desired.flatMap((item, index) => {
    const match = live.find((candidate) => sameJson(keyOf(candidate), keyOf(item)));
    return compare(item, match, [...path, index], atomicLists);
  });
}

function compare(desired: unknown, live: unknown, path: Path, atomicLists: boolean): Drift[] {
  if (desired === undefined) return [];
  if (live === undefined || live === null) return isZero(desired) ? [] : [{ path: formatPath(path), live }];
  if (Array.isArray(desired))
    return Array.isArray(live) ? compareLists(desired, live, path, atomicLists) : [{ path: formatPath(path), live }];
  if (!isObject(desired)) return sameScalar(desired, live, path) ? [] : [{ path: formatPath(path), live }];
  // A label that someone adds to a Service's selector leaves it with no pods.
  const isSelector = path.join() === 'spec,selector' && Object.values(desired).every((one) => typeof one === 'string');
  if (!isObject(live) || (isSelector && !sameJson(desired, live))) return [{ path: formatPath(path), live }];
  return Object.entries(desired).flatMap(([key, value]) => compare(value, live[key], [...path, key], atomicLists));
}

/**
 * The fields that `desired` sets and `live` does not match. What others have added is no drift, except in a list
 * that is owned whole, as a custom resource's are.
 */
export function findDrift(desired: object, live: object, { atomicLists }: { atomicLists: boolean }): Drift[] {
  return compare(desired, live, [], atomicLists);
}
