import { setTimeout as pause } from 'node:timers/promises';
import { KSTONE_OPERATOR_CLUSTER } from '../../../../src/api/kstone.js';
import { withoutLease } from '../../../../src/lib/fence.js';
import { kubectl } from '../../../sandbox/index.js';
import { waitFor } from '../../../sandbox/wait.js';
import { BenchHub, clusterOf } from '../bench-hub.js';
import { Downstream } from '../downstream.js';
import { msFor, numbersBelow, percentile, type Figure } from '../figures.js';
import type { Rig } from '../rig.js';

interface Scene {
  rig: Rig;
  hub: BenchHub;
  downstream: Downstream;
}

/** Each context has a namespace of its name, on one of the API servers. */
function placeOf({ rig: { scale } }: Scene, number: number): { name: string; namespace: string; server: number } {
  const context = number % scale.contexts;
  return { name: `db-${number}`, namespace: `site-${context}`, server: context % scale.apiServers };
}

function untilSettled({ rig, hub }: Scene): Promise<void> {
  const synced =
    "clusters WHERE progress #>> '{synced,status}' = 'True' AND progress -> 'observedGeneration' = to_jsonb(generation)";
  return waitFor('the fleet to settle', async () => (await hub.count(synced)) === rig.scale.created);
}

function createByHub(scene: Scene): Promise<number> {
  const { rig, hub, downstream } = scene;
  const manifests = numbersBelow(rig.scale.created).map((number) => {
    const { name, namespace } = placeOf(scene, number);
    return clusterOf(name, { provider: 'kstone', context: namespace, version: '3.5.21' }, namespace);
  });
  return downstream.msUntil(
    () => downstream.objects.size === manifests.length,
    () => hub.apply(manifests),
  );
}

/** Creates copies of what the hub made. One kubectl takes each file, and the files of one lane are applied in turn. */
function createByKubectl(scene: Scene, prefix: string, filesPerLane: 'every context' | 'one server'): Promise<number> {
  const { rig, downstream } = scene;
  const files = new Map<string, { server: number; objects: object[] }>();
  for (const number of numbersBelow(rig.scale.created)) {
    const { name, namespace, server } = placeOf(scene, number);
    const key = filesPerLane === 'every context' ? namespace : String(server);
    const file = files.get(key) ?? { server, objects: [] };
    files.set(key, file);
    const { apiVersion, kind, metadata, spec } = downstream.objects.get(`${namespace}/${name}`)!;
    const { labels, annotations } = metadata;
    if (number < rig.scale.contexts)
      file.objects.push({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: prefix + namespace } });
    file.objects.push({
      apiVersion,
      kind,
      metadata: { name, namespace: prefix + namespace, labels, annotations },
      spec,
    });
  }
  const lanes = filesPerLane === 'every context' ? [[...files.values()]] : [...files.values()].map((file) => [file]);
  const applyLane = async (lane: (typeof lanes)[number]) => {
    for (const { server, objects } of lane) {
      const input = objects.map((object) => JSON.stringify(object)).join('\n');
      await kubectl(downstream.kubes[server]!, ['apply', '--server-side', '-f', '-'], { input });
    }
  };
  const wanted = downstream.objects.size + rig.scale.created;
  return downstream.msUntil(
    () => downstream.objects.size === wanted,
    () => Promise.all(lanes.map(applyLane)),
  );
}

async function timeEdits(scene: Scene): Promise<Figure[]> {
  const { rig, hub, downstream } = scene;
  const [throughHub, direct]: [number[], number[]] = [[], []];
  for (const edit of numbersBelow(rig.scale.edits)) {
    const { name, namespace, server } = placeOf(scene, (edit * 7) % rig.scale.created);
    const live = () => downstream.objects.get(`${namespace}/${name}`)!;
    const annotations = { edit: String(edit) };
    throughHub.push(
      await downstream.msUntil(
        () => live().spec.template.annotations?.edit === annotations.edit,
        () => hub.call('PATCH', `/namespaces/${namespace}/clusters/${name}`, { spec: { pod: { annotations } } }),
      ),
    );
    await pause(100);
    direct.push(
      await downstream.msUntil(
        () => live().metadata.annotations?.edit === annotations.edit,
        () =>
          withoutLease(() =>
            downstream.clients[server]!.patch(
              KSTONE_OPERATOR_CLUSTER,
              { name, namespace },
              { metadata: { annotations } },
            ),
          ),
      ),
    );
    await pause(50);
  }
  const at = (share: number) => ({
    name: `A spec change reaches downstream, p${100 * share}`,
    value: percentile(throughHub, share),
    unit: 'ms',
    baseline: { name: 'a direct patch', value: percentile(direct, share) },
  });
  return [at(0.5), { ...at(0.99), target: 250 }];
}

async function* stayQuiet(scene: Scene): AsyncGenerator<Figure> {
  const { rig, hub, downstream } = scene;
  const { quietMs, created, pollMs } = rig.scale;
  const writesDuring = async (work: () => Promise<unknown>) => {
    const before = await downstream.countWrites();
    if (before < created) throw new Error('The API servers have not counted the creations, so they would miss others.');
    await work();
    return (await downstream.countWrites()) - before;
  };
  const since = new Date();
  yield { name: 'Settled: downstream writes', value: await writesDuring(() => pause(quietMs)), unit: '', target: 0 };

  await hub.process.stop();
  let readyMs = 0;
  const writes = await writesDuring(async () => {
    readyMs = await msFor(() => hub.launch());
    const hasPassed = async () =>
      (await hub.scrape())('etcdhub_hook_duration_seconds_count{provider="kstone",hook="equal"}') >= created;
    await waitFor('a pass over every cluster', hasPassed, { intervalMs: pollMs });
    await pause(pollMs);
  });
  yield { name: 'Restart, until ready', value: readyMs / 1000, unit: 's', target: 10 };
  yield { name: 'Restart: downstream writes', value: writes, unit: '', target: 0 };
  yield { name: 'Events in both', value: await hub.count('events WHERE time > $1', [since]), unit: '', target: 0 };
}

/** `kstone` clusters on real API servers: their creation, edits, and then rest. */
export async function* create(rig: Rig): AsyncGenerator<Figure> {
  const { contexts, created, settlingMs } = rig.scale;
  const downstream = await Downstream.start(rig);
  const scene = { rig, downstream, hub: await BenchHub.start(rig) };
  for (const number of numbersBelow(contexts)) {
    const { namespace, server } = placeOf(scene, number);
    await scene.hub.addContext(namespace, downstream.kubes[server]!);
  }
  const creation = { name: `Create ${created} clusters`, value: (await createByHub(scene)) / 1000, unit: 's' };
  await untilSettled(scene);
  await pause(settlingMs / 4);
  yield* await timeEdits(scene);
  await untilSettled(scene);
  yield* stayQuiet(scene);

  // The hub would watch the copies, and so slow kubectl down.
  await scene.hub.process.stop();
  const inTurn = (await createByKubectl(scene, 'in-turn-', 'every context')) / 1000;
  yield { ...creation, baseline: { name: 'kubectl, context by context', value: inTurn }, target: inTurn };
  const atOnce = (await createByKubectl(scene, 'at-once-', 'one server')) / 1000;
  yield {
    ...creation,
    baseline: { name: 'one kubectl for each API server, all at once', value: atOnce },
    target: atOnce,
  };
}
