import type { FleetEvent } from '../../api/fleet-event.js';
import { KIND_NAMES, KINDS } from '../../api/kinds.js';
import { quote } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { EventFeed } from '../event-feed.js';
import { usageError } from '../exit.js';
import { noneFound, parseLimit, printList } from '../listing.js';
import { apiPathOf, parseKindAndName, pluralOf, type ObjectRef } from '../object-ref.js';
import { printStderr } from '../output.js';
import { checkNames, namespaceOf, type ScopeFlags } from '../scope.js';
import { eventTable, fleetEventTable } from '../tables.js';
import type { ListChange } from '../watch-cache.js';
import { runWatch, WatchPrinter, type WatchOptions } from '../watching.js';

export interface EventsOptions extends ServerOptions, ScopeFlags, WatchOptions {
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

function subjectOf(words: string[], options: EventsOptions): ObjectRef | undefined {
  if (words.length === 0) return undefined;
  checkNames(words.slice(-1), options);
  const subject = parseKindAndName(options.kind ? [options.kind, ...words] : words, options.namespace);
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
    kind: KIND_NAMES.find((kind) => KINDS[kind].plural === plural),
    type: onlyType(options.types),
    labelSelector: options.selector,
    order: 'newest',
  };
  const api = new Api(options);
  // Fails on a wrong name, which would otherwise look like an object with no events.
  if (subject) await api.call('GET', apiPathOf(subject));
  const feed = new EventFeed((limit, from) =>
    api.call('GET', '/events', { query: { ...filter, limit: String(limit), continue: from } }),
  );
  const table = subject ? eventTable : fleetEventTable;
  const ifEmpty = noneFound('events', subject ? undefined : filter.namespace);
  const last = await feed.last(maxEvents);
  if (feed.isTruncated) printStderr(`These are the last ${last.length}. For more, raise --limit.`);
  if (!options.watch) return printList<FleetEvent>(table, last, options, ifEmpty);

  const unprinted = [last];
  return runWatch(new WatchPrinter<FleetEvent>(table, options), ifEmpty, async function* () {
    const batch = unprinted.pop() ?? (await feed.sinceLastRead());
    yield batch.map((object): ListChange<FleetEvent> => ({ type: 'ADDED', object }));
  });
}
