import type { FleetEvent } from '../../resources/fleet-event.js';
import { KIND_NAMES, PLURAL_OF_KIND } from '../../resources/kinds.js';
import { quote } from '../../support/words.js';
import { Api, type ServerOptions } from '../api.js';
import { EventFeed } from '../event-feed.js';
import { usageError } from '../exit.js';
import { noneFound, parseLimit, printList } from '../listing.js';
import { LiveList, type Change, type WatchOptions } from '../live-list.js';
import { remark } from '../output.js';
import { checkNames, namespaceOf, type Scope } from '../scope.js';
import { eventTable, fleetEventTable } from '../tables.js';
import { parseOne, pathOf, pluralOf, type Target } from '../targets.js';
import { watch } from '../watching.js';

export interface EventsOptions extends ServerOptions, Scope, WatchOptions {
  types?: string;
  kind?: string;
  limit: string;
}

const TYPES: FleetEvent['type'][] = ['Normal', 'Warning'];

/** The single event type that `--types` asks for, or `undefined` for both types. */
function onlyType(list: string | undefined): string | undefined {
  const types = (list?.split(',') ?? []).map((word) => {
    const type = TYPES.find((one) => one.toLowerCase() === word.trim().toLowerCase());
    if (!type) throw usageError(`--types takes Normal, Warning or both with a comma, and not ${quote(word)}.`);
    return type;
  });
  return new Set(types).size === 1 ? types[0] : undefined;
}

function subjectOf(words: string[], options: EventsOptions): Target | undefined {
  if (words.length === 0) return undefined;
  checkNames(words.slice(-1), options);
  const subject = parseOne(options.kind ? [options.kind, ...words] : words, options.namespace);
  if (subject && subject.plural !== 'clustersets') return subject;
  throw usageError('Name one object, or none: etcdhub events [backup|schedule|restore] NAME');
}

export async function events(words: string[], options: EventsOptions): Promise<void> {
  const subject = subjectOf(words, options);
  const maxEvents = parseLimit(options.limit);
  const plural = subject?.plural ?? pluralOf(options.kind ?? '');
  const filter = {
    namespace: subject?.namespace ?? namespaceOf(options),
    name: subject?.name,
    kind: KIND_NAMES.find((kind) => PLURAL_OF_KIND[kind] === plural),
    type: onlyType(options.types),
    labelSelector: options.selector,
    order: 'newest',
  };
  const api = new Api(options);
  // Fails on a wrong name, which would otherwise look like an object with no events.
  if (subject) await api.call('GET', pathOf(subject));
  const feed = new EventFeed((limit, from) =>
    api.call('GET', '/events', { query: { ...filter, limit: String(limit), continue: from } }),
  );
  const table = subject ? eventTable : fleetEventTable;
  const ifEmpty = noneFound('events', subject ? undefined : filter.namespace);
  const last = await feed.last(maxEvents);
  if (feed.isCut) remark(`These are the last ${last.length}. For more, raise --limit.`);
  if (!options.watch) return printList<FleetEvent>(table, last, options, ifEmpty);

  const unprinted = [last];
  return watch(new LiveList<FleetEvent>(table, options), ifEmpty, async function* () {
    const batch = unprinted.pop() ?? (await feed.news());
    yield batch.map((object): Change<FleetEvent> => ({ type: 'ADDED', object }));
  });
}
