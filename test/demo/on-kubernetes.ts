import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { KubeClient } from '../../src/clients/kube/client.js';
import { execWithInput } from '../../src/clients/kube/exec.js';
import { anchorFiles } from '../../src/clients/kube/kubeconfig-files.js';
import { contextNamesOf, parseKubeconfig, type Kubeconfig } from '../../src/clients/kube/kubeconfig.js';
import { NAMESPACE, POD } from '../../src/clients/kube/objects.js';
import { desired } from '../../src/clients/kube/owned-objects.js';
import { withoutLease } from '../../src/lib/fence.js';
import { pause } from '../../src/lib/time.js';
import { availableEtcdLines, kubectl, startSandbox, TOOLBOX_IMAGE } from '../sandbox/index.js';
import { runCommand } from '../support/hub-process.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import type { Stage } from './stage.js';

/** One context of a kubeconfig file, and the name that the examples know it by. */
interface Place {
  name: 'east' | 'west';
  file: string;
  context: string;
}

const EXAMPLES = fileURLToPath(new URL('../../examples', import.meta.url));
const DEMO_NAMESPACE = 'etcdhub-demo';
const VERSION_LINE = /^( +version: )(\S+)$/gm;

async function readExamples(): Promise<string> {
  const names = (await readdir(EXAMPLES)).filter((name) => name.endsWith('.yaml')).sort();
  return (await Promise.all(names.map((name) => readFile(join(EXAMPLES, name), 'utf8')))).join('---\n');
}

async function kubeconfigOf({ file, context }: Place): Promise<Kubeconfig> {
  return anchorFiles(await parseKubeconfig(await readFile(file), context), dirname(resolve(file)));
}

async function createNamespace(client: KubeClient) {
  return client.create(NAMESPACE, desired(NAMESPACE, { metadata: { name: DEMO_NAMESPACE } }).object);
}

async function startLegacyEtcd(east: KubeClient, version: string): Promise<void> {
  const pod = plainEtcdPod(DEMO_NAMESPACE, 'legacy-etcd', `quay.io/coreos/etcd:v${version}`);
  // A new namespace takes no pod until Kubernetes has given it a service account.
  for (let attempt = 1; ; attempt += 1) {
    try {
      await east.create(POD, pod);
      return;
    } catch (error) {
      if (attempt === 50 || !String(error).includes('serviceaccount')) throw error;
      await pause(200);
    }
  }
}

async function backUpLegacy(stage: Stage, east: KubeClient): Promise<void> {
  stage.say('Writing a key to legacy, and backing it up');
  const put = { container: 'etcd', command: ['etcdctl', 'put', 'greeting', 'hello'], input: Readable.from([]) };
  await execWithInput(east, { namespace: DEMO_NAMESPACE, name: 'legacy-etcd' }, put, AbortSignal.timeout(30_000));
  await stage.etcdhub(['backup', 'create', `${DEMO_NAMESPACE}/legacy`, '--name', 'first']);
}

async function runExamples(
  stage: Stage,
  places: Place[],
  east: KubeClient,
  version: string | undefined,
): Promise<void> {
  for (const { name, file, context } of places) {
    await stage.etcdhub([
      'context',
      'add',
      name,
      '--kubeconfig',
      file,
      ...(context === name ? [] : ['--context', context]),
    ]);
  }
  const examples = await readExamples();
  const written = [...examples.matchAll(VERSION_LINE)][0]?.[2] ?? '';
  stage.say('Starting a plain etcd pod in east, for the hub to import');
  await startLegacyEtcd(east, version ?? written);
  if (version && version !== written) {
    stage.say(`The examples ask for etcd ${written}. Using ${version}, the newest at hand`);
    const input = examples.replace(VERSION_LINE, `$1${version}`);
    await stage.etcdhub(['apply', '-f', '-'], { input, shownAs: ['apply', '-f', 'examples/'] });
  } else {
    await stage.etcdhub(['apply', '-f', EXAMPLES], { shownAs: ['apply', '-f', 'examples/'] });
  }
  await stage.etcdhub(['wait', '-f', EXAMPLES], { shownAs: ['wait', '-f', 'examples/'] });
  await backUpLegacy(stage, east);
  stage.hints.push(
    `npx etcdhub status ${DEMO_NAMESPACE}/orders`,
    ...(places[0]!.context === places[1]!.context
      ? []
      : [`npx etcdhub move ${DEMO_NAMESPACE}/orders --to-context west`]),
    `npx etcdhub backup verify ${DEMO_NAMESPACE}/first`,
    `npx etcdhub restore ${DEMO_NAMESPACE}/first --as copy --context west`,
  );
}

export async function demoInSandbox(stage: Stage): Promise<void> {
  stage.say('Starting two Kubernetes clusters');
  const etcdLines = (await availableEtcdLines()).slice(-1);
  const sandbox = await startSandbox({ clusters: ['east', 'west'], etcdLines, progress: console.log });
  stage.onExit(() => sandbox.stop());
  const [east, west] = sandbox.clusters;
  const places: Place[] = [
    { name: 'east', file: east!.kubeconfigPath, context: 'east' },
    { name: 'west', file: west!.kubeconfigPath, context: 'west' },
  ];
  await kubectl(east!, ['apply', '-f', '-'], { input: (await runCommand(['crds'])).stdout });
  await stage.startHub({ ETCDHUB_HUB_KUBECONFIG: east!.kubeconfigPath, ETCDHUB_HELPER_IMAGE: TOOLBOX_IMAGE });
  const client = new KubeClient(await kubeconfigOf(places[0]!), 1);
  await createNamespace(client);
  await runExamples(stage, places, client, sandbox.etcd[0]!.version);
  stage.hints.push(`${east!.kubectl} --kubeconfig ${east!.kubeconfigPath} get pods -n ${DEMO_NAMESPACE}`);
}

/** Works in one namespace, which it makes and removes. A namespace that is already there is never touched. */
export async function demoOnOwnClusters(stage: Stage, file: string, chosen?: string, version?: string): Promise<void> {
  const contexts = chosen?.split(',') ?? (await contextNamesOf(await readFile(file)));
  if (contexts.length < 1 || contexts.length > 2) {
    throw new Error(
      `${file} has the contexts ${contexts.join(', ')}. Choose one or two test clusters with --contexts A,B.`,
    );
  }
  const places: Place[] = [
    { name: 'east', file, context: contexts[0]! },
    { name: 'west', file, context: contexts.at(-1)! },
  ];
  const kubeconfigs = await Promise.all(places.slice(0, contexts.length).map(kubeconfigOf));
  const clients = kubeconfigs.map((kubeconfig) => new KubeClient(kubeconfig, 1));
  for (const [index, client] of clients.entries()) {
    if (await client.get(NAMESPACE, { name: DEMO_NAMESPACE })) {
      throw new Error(`${contexts[index]} already has a namespace ${DEMO_NAMESPACE}. Delete it first.`);
    }
    stage.say(`Making the namespace ${DEMO_NAMESPACE} in ${contexts[index]}. It is removed when the demo ends`);
    const namespace = await createNamespace(client);
    stage.onExit(() => withoutLease(() => client.delete(NAMESPACE, namespace)));
  }
  // These are the person's own credentials, on their own machine.
  const plugins = kubeconfigs.flatMap(({ user }) => user.exec ?? []);
  await stage.startHub({
    ETCDHUB_KUBECONFIG_ALLOW_COMMANDS: plugins
      .map(({ env = [], command }) => [...env.map(({ name }) => `${name}=*`), command].join(' '))
      .join(','),
    ETCDHUB_KUBECONFIG_ALLOW_INSECURE: 'true',
  });
  await runExamples(stage, places, clients[0]!, version);
}
