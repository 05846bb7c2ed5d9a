import type { EtcdCluster } from '../../api/cluster.js';
import type { Page } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import { Api } from '../api.js';
import { apiPathOf, collectionPath, idOf, parseObjectRef, type ObjectRef } from '../object-ref.js';
import type { TypedLine } from './typed-line.js';

/** Short, since the user is waiting at the keyboard. */
const TIMEOUT_MS = 1000;

function get<Reply>(
  { values }: TypedLine,
  path: string,
  query: Record<string, string | undefined> = {},
): Promise<Reply> {
  const { server = process.env.ETCDHUB_SERVER, token = process.env.ETCDHUB_TOKEN } = values;
  return new Api({ server, token }, AbortSignal.timeout(TIMEOUT_MS)).call('GET', path, { query });
}

async function firstPage<Item>(line: TypedLine, path: string, query?: Record<string, string>): Promise<Item[]> {
  return (await get<Page<Item>>(line, path, { limit: '1000', ...query })).items;
}

async function objectsIn(line: TypedLine, plural: ObjectRef['plural'], namespace?: string): Promise<ObjectName[]> {
  const items = await firstPage<{ metadata: ObjectName }>(line, collectionPath(plural, namespace));
  return items.map(({ metadata }) => metadata);
}

/** Names as the command takes them: `NAMESPACE/NAME`, or a bare name in the implied namespace. */
export async function objectNames(line: TypedLine, plural: ObjectRef['plural'], typed: string): Promise<string[]> {
  const typedNamespace = /^([^/]+)\//.exec(typed)?.[1];
  const implied = line.values.namespace ?? 'default';
  const namespace = typedNamespace ?? line.values.namespace ?? (plural === 'secrets' ? implied : undefined);
  const objects = await objectsIn(line, plural, namespace);
  return objects.map((object) => (!typedNamespace && object.namespace === implied ? object.name : idOf(object)));
}

/** The names in the namespace of the command's first argument, for a flag that refers to an object there. */
export async function namesInSameNamespace(line: TypedLine, plural: ObjectRef['plural']): Promise<string[]> {
  const namespace = /^([-a-z0-9]+)\/[^/]+$/.exec(line.operands[0] ?? '')?.[1] ?? line.values.namespace ?? 'default';
  return (await objectsIn(line, plural, namespace)).map(({ name }) => name);
}

export async function namespaceNames(line: TypedLine): Promise<string[]> {
  return (await objectsIn(line, 'clusters')).map(({ namespace }) => namespace);
}

export async function memberNames(line: TypedLine): Promise<string[]> {
  const target = parseObjectRef('clusters', line.operands[0] ?? '', line.values.namespace);
  const { status } = await get<EtcdCluster>(line, apiPathOf(target));
  return status.members.map(({ name, id }) => name || id);
}

/** One field of each item listed at `path`, for kinds that have no namespace. */
export async function fieldOfEach(
  line: TypedLine,
  path: string,
  field: string,
  query?: Record<string, string>,
): Promise<string[]> {
  return (await firstPage<Record<string, string>>(line, path, query)).flatMap((item) => item[field] ?? []);
}
