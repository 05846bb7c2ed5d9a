import { cp, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { pause } from '../../src/lib/time.js';
import { answersOk } from '../sandbox/http.js';
import {
  buildDockerfile,
  ensurePostgresImage,
  helm,
  kubectl,
  loadImage,
  POSTGRES_IMAGE,
  removeImage,
  type KubeCluster,
} from '../sandbox/index.js';
import { withApplication } from '../support/application.js';
import { CHART, CHECKOUT, EVERY_OPTION, renderChart } from '../support/chart.js';
import { CLUSTER_RESOURCE, HUB_RESOURCES, removeCrd } from '../support/crds.js';
import { runCommand } from '../support/hub-process.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { clusterManifest, eventually } from '../support/test-hub.js';

const IMAGE = { repository: 'sandbox.invalid/etcdhub', tag: 'test' };
const IMAGE_NAME = `${IMAGE.repository}:${IMAGE.tag}`;
const REACHABLE = {
  image: IMAGE,
  service: { type: 'NodePort' },
  hub: { pollInterval: '2s' },
  // A CPU request is a scheduling weight, and with the default the hub starts slowly on a busy machine.
  resources: { requests: { cpu: '400m' } },
};
const TRIAL = { ...REACHABLE, trialPostgres: { enabled: true } };
const WITH_BACKUPS = { backupVolume: { create: true } };
const HUB_PODS = 'app.kubernetes.io/component=hub';
const MONITORING_KINDS = ['ServiceMonitor', 'PrometheusRule'];

const release = new Namespace(east);
const tenant = new Namespace(east);
const target = new Namespace(west, tenant.name);

function helmWaiting(command: string, chart: string[], values?: object): Promise<string> {
  const args = [command, 'etcdhub', ...chart, '--namespace', release.name, '--wait', '--timeout=6m'];
  return helm(east, args, values).catch(async (error: Error) => {
    const logs = release.kubectl('logs', '--selector=app.kubernetes.io/name', '--all-containers', '--prefix');
    throw new Error([error.message, await release.kubectl('get', 'pods,events'), await logs.catch(String)].join('\n'));
  });
}

async function hubUrl(): Promise<string> {
  return `http://${east.nodeAddress}:${(await release.get('service/etcdhub')).spec.ports[0].nodePort}`;
}

async function callHub(path: string, key: string): Promise<Response> {
  const token = (await release.secretValues('etcdhub-keys'))[key];
  const headers = { authorization: `Bearer ${token}`, connection: 'close' };
  return fetch((await hubUrl()) + path, { headers });
}

async function registerContext({ name, kubeconfigPath }: KubeCluster): Promise<void> {
  const printed = await runCommand([
    'context',
    'add',
    name,
    '--kubeconfig',
    kubeconfigPath,
    '--service-account',
    '--print-secret',
  ]);
  expect(printed).toMatchObject({ code: 0 });
  await kubectl(east, ['apply', '--namespace', release.name, '-f', '-'], { input: printed.stdout });
  await eventually(async () => expect((await callHub(`/api/v1/contexts/${name}`, 'admin-token')).status).toBe(200));
}

/** Resolves to the backup's last status. */
async function backUp(name: string) {
  const destination = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .Name }}.db' };
  const manifest = clusterManifest(`${tenant.name}/${name}`, { source: { cluster: 'db' }, destination });
  await tenant.apply({ ...manifest, kind: 'EtcdBackup' });
  return eventually(async () => {
    const { status } = await tenant.get(`ehb/${name}`);
    expect(status?.phase, JSON.stringify(status)).toMatch(/Completed|Failed/);
    return status;
  }, 90_000);
}

/** No hub runs to take off the finalizers, which would hold the CRDs. */
async function removeHubCrds(): Promise<void> {
  const installed = await kubectl(east, ['get', 'crds', '-o', 'name']);
  const kinds = HUB_RESOURCES.filter((name) => installed.includes(name));
  if (kinds.length === 0) return;
  for (const { kind, metadata } of await release.list(kinds.join(), '--all-namespaces')) {
    const object = `${kind}.etcdhub.dev/${metadata.name}`;
    await new Namespace(east, metadata.namespace).patch(object, { metadata: { finalizers: null } });
  }
  await kubectl(east, ['delete', 'crds', ...kinds]);
}

describe.skipIf(noKubernetes)('a Helm release', () => {
  let scratch: string;
  let keys: Record<string, string>;
  let etcdPods: string[];

  const etcdPodsNow = () => target.podIdentities('!none');
  const runningHubs = async () =>
    (await release.list('pods', '--selector', HUB_PODS)).filter(({ metadata }) => !metadata.deletionTimestamp);

  async function expectEtcdUntouched(): Promise<void> {
    const resource = await tenant.get('ehc/db');
    expect(resource.metadata.deletionTimestamp).toBeUndefined();
    const read = withApplication(target, { ...resource, spec: { tls: { enabled: true } } }, (etcd) => etcd.get('kept'));
    expect(await read).toBe('yes');
    expect(await etcdPodsNow()).toEqual(etcdPods);
  }

  beforeAll(async () => {
    scratch = await mkdtemp(join(inject('scratchFolder'), 'helm-'));
    const [archives] = await Promise.all([
      Promise.all([
        buildDockerfile({ context: CHECKOUT, tag: IMAGE_NAME, scratch, built: { build: CHECKOUT } }),
        ensurePostgresImage(),
      ]),
      helm(east, ['version']),
      release.create({ 'pod-security.kubernetes.io/enforce': 'restricted' }),
      tenant.create(),
      removeHubCrds(),
    ]);
    for (const archive of archives) await loadImage(east, archive);
  }, 420_000);

  afterAll(async () => {
    await helm(east, ['uninstall', 'etcdhub', '--namespace', release.name, '--ignore-not-found']);
    // A hub that still ran would put its finalizers back.
    await release.kubectl('delete', 'statefulsets,pods', '--all', '--grace-period=1');
    await removeHubCrds();
    await Promise.all([release, tenant, target].map((namespace) => namespace.remove()));
    await Promise.all([IMAGE_NAME, POSTGRES_IMAGE].map((image) => removeImage(east, image)));
  });

  it('runs an etcd cluster in another context, from a resource', async () => {
    await helmWaiting('install', [CHART], TRIAL);
    keys = await release.secretValues('etcdhub-keys');
    await registerContext(west);

    const spec = { provider: 'native', context: 'west', version: newestEtcd.version, expose: { type: 'NodePort' } };
    await tenant.apply(clusterManifest(`${tenant.name}/db`, { ...spec, size: 1, deletionPolicy: 'Delete' }));
    await tenant.kubectl('wait', '--for=condition=Ready', 'ehc/db', '--timeout=3m');
    const resource = { ...(await tenant.get('ehc/db')), spec: { tls: { enabled: true } } };
    await withApplication(target, resource, (etcd) => etcd.put('kept').value('yes').exec());
    etcdPods = await etcdPodsNow();

    expect(etcdPods).toHaveLength(1);
    expect(await tenant.list('events', '--field-selector=source=etcdhub')).not.toEqual([]);
    expect(await (await fetch(await hubUrl())).text()).toContain('./assets/');
    expect(await (await callHub('/metrics', 'metrics-token')).text()).toMatch(/^etcdhub_cluster_ready{.*"db".*} 1$/m);
    expect(await release.kubectl('logs', '--selector', HUB_PODS, '--tail=-1')).not.toMatch(/forbidden|Cannot follow/i);
  });

  it('may do in the hub cluster only what following resources takes', async () => {
    const rulesOf = async (account: string) => {
      const as = `--as=system:serviceaccount:${release.name}:${account}`;
      const table = await tenant.kubectl('auth', 'can-i', '--list', '--no-headers', as);
      return table.split('\n').map((line) => line.replaceAll('[]', '').trim().replace(/ +/g, ' '));
    };
    const everyones = await rulesOf('default');
    expect((await rulesOf('etcdhub')).filter((rule) => !everyones.includes(rule)).sort()).toEqual(
      [
        'events [create]',
        'secrets [get list watch]',
        ...HUB_RESOURCES.flatMap((name) => [
          `${name} [get list watch patch]`,
          `${name}/status [update]`,
          `customresourcedefinitions.apiextensions.k8s.io [${name}] [get]`,
        ]),
      ].sort(),
    );
  });

  it('fails a file:// backup while it has no volume for it', async () => {
    expect(await backUp('homeless')).toMatchObject({ phase: 'Failed', reason: 'AccessDenied' });
  });

  it('cannot have its keys replaced by a rendering that did not see them', async () => {
    const secret = (await renderChart(TRIAL, release.name)).find(({ kind }) => kind === 'Secret');
    await expect(release.apply(secret)).rejects.toThrow(/immutable/);
  });

  it('is upgraded with its CRDs, keeps its keys, and answers throughout', async () => {
    const newer = join(scratch, 'newer');
    const definition = join(newer, `generated/crds/${CLUSTER_RESOURCE}.yaml`);
    await cp(CHART, newer, { recursive: true });
    await writeFile(definition, (await readFile(definition, 'utf8')).replace('name: Observed', 'name: Newer'));
    const [url, before] = [await hubUrl(), await release.names('pods', '--selector', HUB_PODS)];

    const upgraded = new AbortController();
    const answers = new Set<unknown>();
    const asking = (async () => {
      for (; !upgraded.signal.aborted; await pause(100)) answers.add(await answersOk(`${url}/readyz`).catch(String));
    })();
    try {
      await helmWaiting('upgrade', [newer], { ...TRIAL, ...WITH_BACKUPS, replicas: 2 });
      await release.kubectl('wait', '--for=delete', '--timeout=60s', ...before.map((name) => `pod/${name}`));
    } finally {
      upgraded.abort();
      await asking;
    }

    expect([...answers]).toEqual([true]);
    expect(await tenant.kubectl('get', 'ehc')).toContain('NEWER');
    expect(await release.secretValues('etcdhub-keys')).toEqual(keys);
    await expectEtcdUntouched();
  });

  it('shares the backup volume among its replicas', async () => {
    expect(await backUp('housed')).toMatchObject({ phase: 'Completed' });
    const list = ({ metadata }: any) => release.kubectl('exec', metadata.name, '--', 'ls', '-R', '/backups');
    const holdsIt = expect.stringContaining('housed.db');
    expect(await Promise.all((await runningHubs()).map(list))).toEqual([holdsIt, holdsIt]);
  });

  it('leaves etcd running when it is uninstalled, and keeps all that it would need to return', async () => {
    await helmWaiting('uninstall', []);
    await expect.poll(() => release.names('pods'), { timeout: 60_000 }).toEqual([]);

    await expectEtcdUntouched();
    expect(await release.secretValues('etcdhub-keys')).toEqual(keys);
    expect(await release.names('pvc')).toEqual(['data-etcdhub-postgres-0', 'etcdhub-backups']);
    expect(await tenant.names('ehb')).toEqual(['homeless', 'housed']);
  });

  it('returns on an existing Postgres, and goes on where it was', async () => {
    // Postgres keeps the trial's own volume, and now runs outside the release.
    const trial = await renderChart(TRIAL, release.name);
    await release.apply(...trial.filter(({ metadata }) => metadata.name === 'etcdhub-postgres'));
    const url = `postgres://etcdhub:${keys['postgres-password']}@etcdhub-postgres/postgres`;
    await release.kubectl('create', 'secret', 'generic', 'etcdhub-database', `--from-literal=url=${url}`);
    await release.kubectl('rollout', 'status', 'statefulset/etcdhub-postgres', '--timeout=2m');

    await helmWaiting('install', [CHART], { ...REACHABLE, ...WITH_BACKUPS });
    expect(await runningHubs()).toHaveLength(2);
    const download = `/api/v1/namespaces/${tenant.name}/backups/housed/snapshot`;
    expect((await eventually(() => callHub(download, 'admin-token'))).status).toBe(200);
    await expectEtcdUntouched();

    await tenant.kubectl('delete', 'ehc/db', '--timeout=2m');
    await expect.poll(etcdPodsNow).toEqual([]);
  });
});

describe.skipIf(noKubernetes)('the chart with every option', () => {
  const namespace = new Namespace(east);
  const crdNameOf = (kind: string) => `${kind.toLowerCase()}s.monitoring.coreos.com`;

  /** This CRD takes any spec. test/integration/chart.test.ts gives the two specs to Prometheus. */
  const standInFor = (kind: string) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: crdNameOf(kind) },
    spec: {
      group: 'monitoring.coreos.com',
      scope: 'Namespaced',
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        },
      ],
    },
  });

  afterAll(() =>
    Promise.all([namespace.remove(), ...MONITORING_KINDS.map((kind) => removeCrd(east, crdNameOf(kind)))]),
  );

  it('is accepted by the API server, with no unknown field and no warning', async () => {
    await namespace.create({ 'pod-security.kubernetes.io/warn': 'restricted' });
    await namespace.apply(...MONITORING_KINDS.map(standInFor));
    await eventually(() => namespace.list(MONITORING_KINDS.map(crdNameOf).join()));

    const items = await renderChart(EVERY_OPTION, namespace.name);
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    const strictly = ['--dry-run=server', '--validate=strict', '--warnings-as-errors'];
    const accepted = await kubectl(east, ['create', ...strictly, '-f', '-'], { input });
    for (const kind of [...MONITORING_KINDS, 'Ingress', 'NetworkPolicy', 'PodDisruptionBudget'])
      expect(accepted).toContain(`${kind.toLowerCase()}.`);
  });
});
