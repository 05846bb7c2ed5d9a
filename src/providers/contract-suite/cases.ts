import assert from 'node:assert/strict';
import type { ObjectChange } from '../../api/apply-result.js';
import type { EtcdBackup } from '../../api/backup.js';
import { API_VERSION } from '../../api/metadata.js';
import type { FieldProblem } from '../../lib/errors.js';
import { mergePatch, valueAt } from '../../lib/json.js';
import type { ContractSite } from './site.js';
import { Trial, type ContractSubject } from './trial.js';

export interface ContractCase {
  name: string;
  /** The case restarts the hub, so no other may run beside it. */
  runsAlone: boolean;
  /** Rejects if the provider breaks the contract. */
  run: (site: ContractSite) => Promise<void>;
}

type Downstream = NonNullable<ContractSubject['downstream']>;
type DryRun = { items: { action: string; downstream?: { objects: ObjectChange[] }[] }[] };

async function backUp(trial: Trial): Promise<EtcdBackup> {
  const { namespace } = trial;
  const spec = { source: { cluster: 'db' }, destination: { objectURLTemplate: `file:///${namespace}/db.db` } };
  await trial.apply({ apiVersion: API_VERSION, kind: 'EtcdBackup', metadata: { name: 'db', namespace }, spec });
  return trial.eventually(async () => {
    const backup = await trial.call<EtcdBackup>('GET', `/namespaces/${namespace}/backups/db`);
    assert.equal(backup.status.phase, 'Completed', backup.status.message);
    return backup;
  });
}

/** The hub passes over the cluster every second here, so a few polls span several passes. */
async function staysQuiet(trial: Trial): Promise<void> {
  const written = async (): Promise<unknown[]> =>
    (await trial.objects()).flatMap(({ metadata: { managedFields = [] } }) =>
      (managedFields as { manager: string }[]).filter(({ manager }) => manager === 'etcdhub'),
    );
  const state = async (): Promise<unknown[]> => [await trial.events(), await written(), await trial.inventory()];
  const before = await state();
  await trial.site.restartHub();
  await trial.afterPolls(3);
  const [{ action, downstream } = {}] = (await trial.call<DryRun>('POST', '/apply?dryRun=true', trial.manifest()))
    .items;
  assert.deepEqual([action, downstream], ['unchanged', undefined]);
  assert.deepEqual(await state(), before, 'The hub writes again and again: translate must give what is stored');
}

async function whatRuns(trial: Trial): Promise<unknown[]> {
  return (await trial.objects()).map(({ kind, metadata, spec, data, status }) => {
    if (kind === 'Pod')
      return [
        metadata.uid,
        spec,
        (status?.containerStatuses as { containerID?: string }[] | undefined)?.[0]?.containerID,
      ];
    return [
      metadata.uid,
      kind === 'Secret' ? data : kind === 'StatefulSet' ? valueAt(spec, ['template', 'spec']) : spec,
    ];
  });
}

async function livesAndIsFoundAgain(trial: Trial): Promise<void> {
  const { spec, downstream } = trial.subject;
  const { phase, health, placement, members, clusterId } = (await trial.run()).status;
  assert.deepEqual([phase, health, placement.provider], ['Running', 'Healthy', spec.provider]);
  assert.deepEqual(
    members.map(({ role }) => role),
    ['Leader'],
  );
  const known = (await trial.discover()).map(({ provider, knownAs }) => [provider, knownAs]);
  assert.deepEqual(known, [[spec.provider, `${trial.namespace}/db`]]);
  assert.equal((await backUp(trial)).status.clusterId, clusterId);
  await staysQuiet(trial);

  const [inventory, ran] = [await trial.inventory(), await whatRuns(trial)];
  // A provider that only watches must do the same under the default policy.
  await trial.delete(downstream && 'Orphan');
  assert.deepEqual(await trial.inventory(), inventory);
  const [found, ...others] = await trial.discover();
  assert.ok(found?.manifest && others.length === 0, 'Discovery must give exactly one manifest');
  await trial.apply(found.manifest);
  assert.equal((await trial.until('Ready', 'Ready')).status.clusterId, clusterId);
  await trial.afterPolls(2);
  assert.deepEqual([await trial.inventory(), await whatRuns(trial)], [inventory, ran]);
  if (!downstream) return;

  await trial.delete('Delete');
  assert.deepEqual(await trial.inventory(['Pod', 'PersistentVolumeClaim']), []);
  await trial.eventually(async () => assert.deepEqual(await trial.inventory(), []));
}

async function refusesByName(trial: Trial): Promise<void> {
  const [path, spec] = trial.subject.unsupported;
  const response = await trial.request('POST', '/apply', trial.manifest(spec));
  const { errors } = (await response.json()) as { errors?: FieldProblem[] };
  assert.deepEqual([response.status, errors?.map((error) => error.path)], [422, [path]]);
}

async function previews(trial: Trial): Promise<void> {
  const { items } = await trial.call<DryRun>('POST', '/apply?dryRun=true', trial.manifest());
  const previewed = items[0]?.downstream?.[0]?.objects.map(({ action, kind, name }) => `${action} ${kind} ${name}`);
  assert.ok(!JSON.stringify(items).includes(btoa('-----BEGIN').slice(0, 12)), 'A dry run must not show a key');
  assert.deepEqual(await trial.inventory(), []);

  await trial.apply();
  await trial.until('Synced', 'Synced');
  const made = (await trial.events()).flatMap(
    ({ message }) => /^Created (\w+) \S+\/(\S+)$/.exec(message)?.slice(1).join(' ') ?? [],
  );
  assert.deepEqual(new Set(previewed), new Set(made.map((object) => `create ${object}`)));
}

async function repairs(trial: Trial, { object, drift }: Downstream): Promise<void> {
  await trial.apply();
  await trial.until('Synced', 'Synced');
  const original = await trial.get(object);
  await trial.call('PATCH', trial.path, { spec: { paused: true } });
  await trial.until('Synced', 'Paused');
  const patch = { ...drift, metadata: { labels: { team: 'storage' } } };
  await trial.kubectl('patch', object, '--type=merge', '--patch', JSON.stringify(patch));
  await trial.afterPolls(2);
  const drifted = { ...(await trial.get(object)) };
  assert.deepEqual(mergePatch(drifted, patch), drifted, 'The hub has repaired a paused cluster');

  await trial.call('PATCH', trial.path, { spec: { paused: false } });
  await trial.eventually(async () => assert.deepEqual((await trial.get(object)).spec, original.spec));
  assert.equal((await trial.get(object)).metadata.labels?.team, 'storage');

  // A real operator has made data by now, and the hub never starts an empty cluster in its place.
  const hasData = object.includes('.') && (await trial.inventory(['PersistentVolumeClaim'])).length > 0;
  if (hasData) await trial.until('Ready', 'Ready');
  await trial.kubectl('delete', object);
  if (hasData) {
    await trial.until('Synced', 'HadData', 'RetainedData');
    return;
  }
  await trial.eventually(async () => {
    const { uid, ownerReferences } = (await trial.get(object)).metadata;
    assert.deepEqual([uid === original.metadata.uid, ownerReferences], [false, undefined]);
  });
}

async function leavesRivalAlone(trial: Trial, { object, rival }: Downstream): Promise<void> {
  await trial.site.kubectl(['--namespace', trial.namespace, 'apply', '--filename=-'], JSON.stringify(rival));
  const state = async (): Promise<unknown[]> => {
    const { metadata, spec } = await trial.get(object);
    return [metadata.uid, metadata.labels, metadata.annotations, metadata.deletionTimestamp, spec];
  };
  const before = await state();
  await trial.apply();
  await trial.until('Synced', 'NotOwned');
  assert.ok((await trial.events()).some(({ reason }) => reason === 'NotOwned'));

  await trial.apply(trial.manifest({ adopt: true }));
  await trial.until('Synced', object.includes('.') ? 'AdoptionMismatch' : 'NothingToAdopt');
  await trial.delete('Delete');
  assert.deepEqual(await state(), before);
}

async function adoptsNothing(trial: Trial): Promise<void> {
  await trial.apply(trial.manifest({ adopt: true }));
  await trial.until('Synced', 'NothingToAdopt');
  assert.deepEqual(await trial.inventory(), []);
}

async function retains(trial: Trial): Promise<void> {
  await trial.run();
  const claims = await trial.inventory(['PersistentVolumeClaim']);
  assert.equal(claims.length, 1);
  await trial.delete();
  assert.deepEqual(await trial.inventory(['Pod']), []);
  await trial.eventually(async () => assert.deepEqual(await trial.inventory(), claims));
  const found = (await trial.discover()).map(({ source, provider }) => [source, provider]);
  assert.deepEqual(found, [['retained volumes', trial.subject.spec.provider]]);

  await trial.apply();
  await trial.until('Synced', 'RetainedData');
  await trial.delete('Delete');
  assert.deepEqual(await trial.inventory(), claims);
}

/** What every provider must do, on a real API server. Give each case to your test runner. */
export function contractCases(subject: ContractSubject): ContractCase[] {
  const { downstream } = subject;
  const checks: Record<string, (trial: Trial) => Promise<void>> = {
    'reports health from etcd, is backed up, stays quiet once settled, and is let go of and found again as it runs':
      livesAndIsFoundAgain,
    'refuses a field that it cannot honour': refusesByName,
    ...(downstream && {
      'shows in a dry run what it would make, and makes none of it': previews,
      "repairs its own fields but not while paused, leaves others' alone, and brings back what is deleted": (trial) =>
        repairs(trial, downstream),
      'never overwrites, deletes or adopts unasked an object that it does not own': (trial) =>
        leavesRivalAlone(trial, downstream),
      'makes nothing when there is nothing to adopt': adoptsNothing,
      'keeps only the volumes under RetainData, and makes no new cluster over them': retains,
    }),
  };
  return Object.entries(checks).map(([name, check]) => ({
    name,
    runsAlone: check === livesAndIsFoundAgain,
    async run(site) {
      const trial = new Trial(site, subject);
      await trial.open();
      await check(trial).finally(() => trial.close());
    },
  }));
}
