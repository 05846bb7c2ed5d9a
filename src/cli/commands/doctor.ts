import type { Context } from '../../api/context.js';
import type { FleetFinding } from '../../api/inspection.js';
import type { Page } from '../../api/listing.js';
import { compareSeverities, SEVERITIES, type Severity } from '../../api/severity.js';
import { count, sentence } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { printList, type Table } from '../listing.js';
import { apiPathOf, collectionPath, parseObjectRef } from '../object-ref.js';
import { formatAge, isDataFormat, print, printData, type OutputFormat } from '../output.js';
import { checkNames, namespaceOf, type ScopeFlags } from '../scope.js';
import { joinText, tinted, type Text } from '../text.js';

export interface DoctorOptions extends ServerOptions, ScopeFlags {
  context?: string;
  all?: boolean;
  failOn: Severity;
  quiet?: boolean;
  output: OutputFormat | 'wide';
  headers: boolean;
}

/** A finding. An entry without a `cluster` is about its context. */
type Entry = Omit<FleetFinding, 'namespace' | 'cluster'> & { namespace?: string; cluster?: string };

function subjectOf({ namespace, cluster, context }: Entry): string {
  return cluster ? `${namespace}/${cluster}${context ? ` (${context})` : ''}` : `context ${context}`;
}

async function read(api: Api, given: string | undefined, options: DoctorOptions): Promise<Entry[]> {
  const { namespace, context, selector, all } = options;
  const filter = { namespace: namespaceOf(options), context, labelSelector: selector };
  if (!given) return api.listAll('/inspections', { ...filter, severity: all ? 'ok' : 'unknown' });
  checkNames([given], options);
  if (context) throw usageError('Give a name or --context, and not both.');
  const name = parseObjectRef('clusters', given, namespace);
  const findings = await api.listAll<Entry>(`${apiPathOf(name)}/inspections`);
  return findings.map((finding) => ({ namespace: name.namespace, cluster: name.name, ...finding }));
}

/** A mistyped filter would otherwise keep a cron job silent for good. */
async function checkFilterMatches(api: Api, options: DoctorOptions): Promise<void> {
  const { context, selector: labelSelector } = options;
  const namespace = namespaceOf(options);
  if (!namespace && !context && !labelSelector) return;
  const query = { context, labelSelector, limit: '1' };
  const { items } = await api.call<Page<unknown>>('GET', collectionPath('clusters', namespace), { query });
  if (items.length === 0) throw new CommandError('No cluster matches. Check -n, -l and --context against: etcdhub get');
}

/** One entry per cause: an unreachable context hides its clusters' unknown findings, and a down cluster its own. */
function collapseByCause(entries: Entry[], unreachableContexts: Context[]): Entry[] {
  const down = entries.filter(({ type, severity }) => type === 'healthy' && ['unknown', 'critical'].includes(severity));
  const downClusters = new Set(down.map(subjectOf));
  const unreachable = new Set(unreachableContexts.map(({ name }) => name));
  const isSideEffect = (entry: Entry): boolean =>
    entry.severity === 'unknown' &&
    (unreachable.has(entry.context ?? '') || (entry.type !== 'healthy' && downClusters.has(subjectOf(entry))));
  const ofContexts = unreachableContexts.map(({ name, status, creationTimestamp }): Entry => {
    const unseen = down.filter(({ context, severity }) => context === name && severity === 'unknown');
    return {
      context: name,
      type: 'context',
      severity: 'critical',
      message: `The hub cannot reach it, and so cannot see ${count(unseen.length, 'cluster')}: ${sentence(status.message ?? 'no answer')}`,
      remedy: `Check its API server. If the credentials have expired, give new ones with "etcdhub context add ${name}". If it is lost, see "etcdhub context evacuate ${name} --to OTHER --dry-run".`,
      since: status.unreachableSince ?? creationTimestamp,
    };
  });
  return [...ofContexts, ...entries.filter((entry) => !isSideEffect(entry))];
}

function describeEntry(entry: Entry): Text {
  const { severity, type, since, message, remedy } = entry;
  const label = tinted(severity, severity.toUpperCase().padEnd(8));
  const heading = [label, `  ${subjectOf(entry)}: ${type}, for ${formatAge(since)}`];
  return joinText([heading, message, ...(remedy ? [`Remedy: ${remedy}`] : [])], `\n${' '.repeat(10)}`);
}

const entryTable: Table<Entry> = {
  columns: {
    SEVERITY: ({ severity }) => tinted(severity),
    NAMESPACE: ({ namespace }) => namespace,
    CLUSTER: ({ cluster }) => cluster,
    CONTEXT: ({ context }) => context,
    TYPE: ({ type }) => type,
    FOR: ({ since }) => formatAge(since),
    MESSAGE: ({ message, remedy }) => (remedy ? `${message} Remedy: ${remedy}` : message),
  },
};

function summarise(entries: Entry[]): string {
  const amountOf = (severity: Severity): number => entries.filter((entry) => entry.severity === severity).length;
  const found = SEVERITIES.filter((one) => amountOf(one) > 0).map((one) => `${amountOf(one)} ${one}`);
  return entries.some(({ severity }) => severity !== 'ok') ? `Findings: ${found.join(', ')}.` : 'Nothing is wrong.';
}

async function printReport(entries: Entry[], options: DoctorOptions): Promise<void> {
  if (isDataFormat(options.output)) await printData(options.output, { items: entries });
  else if (options.output === 'wide') await printList(entryTable, entries, options, summarise(entries));
  else print(joinText([...entries.map(describeEntry), summarise(entries)], '\n\n'));
}

export async function doctor(cluster: string | undefined, options: DoctorOptions): Promise<number> {
  const api = new Api(options);
  const found = await read(api, cluster, options);
  const isWholeFleet = !cluster && !namespaceOf(options) && !options.selector;
  const unreachableContexts = (cluster ? [] : await api.listAll<Context>('/contexts')).filter(
    ({ name, status }) =>
      !status.reachable &&
      ((isWholeFleet && (options.context ?? name) === name) || found.some(({ context }) => context === name)),
  );
  if (!cluster && found.length + unreachableContexts.length === 0) await checkFilterMatches(api, options);
  const entries = collapseByCause(found, unreachableContexts)
    .filter(({ severity }) => options.all || severity !== 'ok')
    .sort((a, b) => compareSeverities(a.severity, b.severity));
  const worst = entries[0]?.severity ?? 'ok';
  const fails = compareSeverities(worst, options.failOn) <= 0;
  if (fails || !options.quiet) await printReport(entries, options);
  if (!fails) return EXIT.ok;
  return worst === 'critical' ? EXIT.critical : EXIT.notReady;
}
