import type { EtcdCluster } from '../../api/cluster.js';
import { Reason } from '../../api/reason.js';
import { Api, type ChangeFlags } from '../api.js';
import { conditionOf } from '../conditions.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { rethrowInFlagTerms } from '../create-and-follow.js';
import { usageError } from '../exit.js';
import { apiPathOf, describeObjectRef, parseObjectRef, type ObjectRef } from '../object-ref.js';
import { dryRunMark, print } from '../output.js';
import { namesLogPoint, pointFlagPaths, type PointOptions } from '../point-options.js';
import { deadlineOf, waitFor } from '../waiting.js';

export interface BootstrapOptions extends ChangeFlags, ConsentOptions, PointOptions {
  adopt?: boolean;
  from?: string;
  empty?: boolean;
  provider?: string;
  context?: string;
  targetNamespace?: string;
}

const FLAGS = {
  ...pointFlagPaths('spec.bootstrap.from.'),
  '--from': 'spec.bootstrap.from',
  '--provider': 'spec.provider',
  '--context': 'spec.context',
  '--target-namespace': 'spec.targetNamespace',
};

/** The hub ignores a `bootstrap.empty` set before the data was lost, until it has seen the spec without it. */
async function withdrawLeftOverEmpty(api: Api, target: ObjectRef): Promise<void> {
  const { spec, status } = await api.call<EtcdCluster>('GET', apiPathOf(target));
  if (!spec.bootstrap?.empty || conditionOf(status, 'Synced')?.reason !== Reason.HadData) return;
  await api.call('PATCH', apiPathOf(target), { body: { spec: { bootstrap: null } } });
  const isSeen = ({ metadata, status }: EtcdCluster): boolean =>
    conditionOf(status, 'Synced')?.observedGeneration === metadata.generation;
  const goal = (cluster: EtcdCluster): string | undefined => (isSeen(cluster) ? undefined : 'Waiting for the hub');
  await waitFor(api, target, goal, deadlineOf('1m'));
}

/** Sets where a cluster that has not started gets its data: by adoption, from a backup, or nowhere. */
export async function bootstrap(name: string, options: BootstrapOptions): Promise<void> {
  const { adopt, from, empty, provider, context, targetNamespace, dryRun } = options;
  if ([adopt, from, empty].filter(Boolean).length !== 1) throw usageError('Give one of --adopt, --from and --empty.');
  const target = parseObjectRef('clusters', name, options.namespace);
  const isOfLog = namesLogPoint(options);
  if (isOfLog && !from) throw usageError('--time, --revision and --latest need --from, with the name of a cluster.');
  const backup = from ? parseObjectRef(isOfLog ? 'clusters' : 'backups', from, target.namespace) : undefined;
  if (backup && backup.namespace !== target.namespace)
    throw usageError(`--from must name one in the cluster's own namespace, ${target.namespace}.`);
  const { time = null, revision = null } = options;
  const source = backup && {
    backup: null,
    objectURL: null,
    cluster: null,
    [isOfLog ? 'cluster' : 'backup']: backup.name,
    time,
    revision,
  };
  const start = adopt ? null : { from: source ?? null, empty: empty ?? null };
  const spec = { adopt: adopt ?? null, bootstrap: start, provider, context, targetNamespace };
  const api = new Api(options);
  if (empty && !dryRun) {
    await requireConsent(`${describeObjectRef(target)} will start with none of its data.`, options);
    await withdrawLeftOverEmpty(api, target);
  }
  await api.call('PATCH', apiPathOf(target), { body: { spec }, query: { dryRun } }).catch(rethrowInFlagTerms(FLAGS));
  print(`${describeObjectRef(target)} configured${dryRunMark(options)}`);
}
