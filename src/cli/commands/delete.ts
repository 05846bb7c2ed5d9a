import { createInterface } from 'node:readline/promises';
import type { EtcdCluster } from '../../resources/cluster.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { CommandError } from '../exit.js';
import { print } from '../output.js';
import { selectTargets, type Selection } from '../selection.js';
import { describeTarget, pathOf, type Target } from '../targets.js';
import { deadlineOf, DELETED, waitFor } from '../waiting.js';

export interface DeleteOptions extends ServerOptions, Selection {
  yes?: boolean;
  wait: boolean;
  timeout: string;
  ignoreNotFound?: boolean;
}

const OUTCOMES = { RetainData: 'its volumes are kept', Delete: 'its data is destroyed', Orphan: 'it keeps running' };

function outcomeOf({ spec }: Partial<EtcdCluster>): string {
  if (!spec) return '';
  return `; ${OUTCOMES[spec.connection ? 'Orphan' : spec.deletionPolicy]}`;
}

async function confirmDestruction(target: Target): Promise<void> {
  const warning = `Deleting ${describeTarget(target)} destroys its data (deletionPolicy: Delete).`;
  if (!process.stdin.isTTY) throw new CommandError(`${warning} Add --yes to go on. Nothing was deleted.`);
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${warning} Type its name to go on: `).finally(() => prompt.close());
  if (answer.trim() !== target.name) throw new CommandError('That is not its name. Nothing was deleted.');
}

export async function remove(words: string[], options: DeleteOptions): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const targets = await selectTargets(words, options);
  const api = new Api(options);

  // Every target is checked before any is deleted, so that a refusal leaves all of them.
  const checked: { target: Target; outcome: string }[] = [];
  for (const target of targets) {
    const object = await api
      .call<Partial<EtcdCluster>>('DELETE', pathOf(target), { query: { dryRun: true } })
      .catch((error: unknown) => {
        if (!options.ignoreNotFound || !isNotFound(error)) throw error;
      });
    if (object?.spec?.deletionPolicy === 'Delete' && !options.yes) await confirmDestruction(target);
    if (object) checked.push({ target, outcome: outcomeOf(object) });
  }

  for (const { target } of checked) await api.call('DELETE', pathOf(target));
  for (const { target, outcome } of checked) {
    const isCluster = target.plural === 'clusters';
    if (isCluster && options.wait) await waitFor(api, target, DELETED, deadline);
    print(`${describeTarget(target)} ${isCluster && !options.wait ? 'is being deleted' : 'deleted'}${outcome}`);
  }
}
