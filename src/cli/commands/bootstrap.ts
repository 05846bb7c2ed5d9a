import { Api, type ServerOptions } from '../api.js';
import { requireConsent, type Consent } from '../confirmation.js';
import { usageError } from '../exit.js';
import { dryRunMark, print } from '../output.js';
import { refusedFlags } from '../running.js';
import { describeTarget, parseTarget, pathOf } from '../targets.js';

export interface BootstrapOptions extends ServerOptions, Consent {
  namespace?: string;
  adopt?: boolean;
  from?: string;
  empty?: boolean;
  provider?: string;
  context?: string;
  targetNamespace?: string;
  dryRun?: boolean;
}

const FLAGS = {
  '--from': 'spec.bootstrap.from',
  '--provider': 'spec.provider',
  '--context': 'spec.context',
  '--target-namespace': 'spec.targetNamespace',
};

/** Tells a cluster that has yet to start what it is to start on. */
export async function bootstrap(name: string, options: BootstrapOptions): Promise<void> {
  const { adopt, from, empty, provider, context, targetNamespace, dryRun } = options;
  if ([adopt, from, empty].filter(Boolean).length !== 1) throw usageError('Give one of --adopt, --from and --empty.');
  const target = parseTarget('clusters', name, options.namespace);
  const backup = from && parseTarget('backups', from, target.namespace).name;
  const start = adopt ? null : { from: backup ? { backup, objectURL: null } : null, empty: empty ?? null };
  const spec = { adopt: adopt ?? null, bootstrap: start, provider, context, targetNamespace };
  if (empty && !dryRun) await requireConsent(`${describeTarget(target)} will start with none of its data.`, options);
  await new Api(options)
    .call('PATCH', pathOf(target), { body: { spec }, query: { dryRun } })
    .catch(refusedFlags(FLAGS));
  print(`${describeTarget(target)} configured${dryRunMark(options)}`);
}
