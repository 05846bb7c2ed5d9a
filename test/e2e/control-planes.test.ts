import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { parse } from 'yaml';
import { issueCertificate } from '../../src/providers/operator-kit/x509.js';
import { IN_NODE, STATIC_PODS } from '../sandbox/cluster/layout.js';
import { backUp } from '../support/backups.js';
import { createCompanyCa } from '../support/company-ca.js';
import { findingsOf, untilFinding } from '../support/findings.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { clusterPath, eventually, secretManifest, TestHub } from '../support/test-hub.js';

const STATIC = { component: 'etcd', tier: 'control-plane' };
const TLS = {
  'cert-file': '/pki/server.crt',
  'key-file': '/pki/server.key',
  'trusted-ca-file': '/pki/ca.crt',
  'client-cert-auth': true,
};
const asFlags = (settings: object) => Object.entries(settings).map(([flag, value]) => `--${flag}=${value}`);

describe.skipIf(noKubernetes).concurrent("a control plane's etcd, as a real static pod", () => {
  let hub: TestHub;

  /** Starts a member from a file on the node, and applies what discovery prints for it. */
  async function discoverStaticPod(
    { onTestFinished }: TestContext,
    namespace: Namespace,
    pod: { labels: object; command: string[]; hostNetwork?: true; config?: object },
  ) {
    await namespace.create();
    const ca = await createCompanyCa();
    const server = await issueCertificate(ca, {
      commonName: 'node',
      hosts: ['localhost', '127.0.0.1', east.nodeAddress],
    });
    const files = {
      'ca.crt': ca.cert,
      'server.crt': server.cert,
      'server.key': server.key,
      config: JSON.stringify(pod.config ?? {}),
    };
    await mkdir(join(east.folder, namespace.name));
    for (const [name, content] of Object.entries(files))
      await writeFile(join(east.folder, namespace.name, name), content);
    const volumeMounts = ['/pki', '/var/lib/rancher/rke2/server/db/etcd'].map((mountPath) => ({
      name: 'files',
      mountPath,
    }));
    const spec = {
      hostNetwork: pod.hostNetwork,
      containers: [{ name: 'etcd', image: newestEtcd.image, command: pod.command, volumeMounts }],
      volumes: [{ name: 'files', hostPath: { path: `${IN_NODE.folder}/${namespace.name}` } }],
    };
    const manifest = join(east.folder, STATIC_PODS, `${namespace.name}.json`);
    await writeFile(
      manifest,
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'etcd', namespace: namespace.name, labels: pod.labels },
        spec,
      }),
    );
    const id = `${namespace.name}/east-control-plane`;
    onTestFinished(() => Promise.all([rm(manifest), hub.delete(id)]).then(() => namespace.remove()));
    await eventually(() => namespace.kubectl('wait', 'pod', '--all', '--for=condition=Ready'), 90_000);

    const { stdout } = await hub.cli(['discover', 'east', '--target-namespace', namespace.name]);
    await hub.apply(parse(stdout));
    const newClient = async () => {
      const { cert, key } = await issueCertificate(ca, { commonName: 'client', hosts: [] });
      return { 'ca.crt': ca.cert, 'tls.crt': cert, 'tls.key': key };
    };
    return { id, stdout, newClient };
  }

  async function expectServed(id: string) {
    await hub.untilHealth(id, 'Healthy');
    await untilFinding(hub, id, 'space', { severity: 'ok', details: { quotaBytes: 2 * 1024 ** 3 } });
    await eventually(
      async () =>
        expect(Object.values(await findingsOf(hub, id)).filter((one) => one?.severity === 'unknown')).toEqual([]),
      60_000,
    );
    expect((await backUp(hub, id)).status.phase).toBe('Completed');
  }

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it("is kubeadm's, on the node's network", async (test) => {
    // The node's own etcd has the usual ports.
    const urls = {
      'listen-client-urls': `https://127.0.0.1:12379,https://${east.nodeAddress}:12379`,
      'advertise-client-urls': `https://${east.nodeAddress}:12379`,
      'listen-peer-urls': 'http://127.0.0.1:12380',
      'listen-metrics-urls': 'http://127.0.0.1:12381',
    };
    const command = ['etcd', ...asFlags({ ...TLS, ...urls, 'data-dir': '/tmp/etcd' })];
    const { id, stdout, newClient } = await discoverStaticPod(test, new Namespace(east), {
      labels: STATIC,
      command,
      hostNetwork: true,
    });
    expect(stdout).toContain('kubeadm static pods');
    await hub.apply(secretManifest(`${id}-client`, await newClient()));
    await expectServed(id);
  });

  it("is set up as RKE2's, whose client port serves no metrics", async (test) => {
    const { 'client-cert-auth': _required, ...files } = TLS;
    const config = {
      'data-dir': '/tmp/etcd',
      'listen-client-urls': 'https://127.0.0.1:2379',
      'listen-client-http-urls': 'https://127.0.0.1:2382',
      'listen-metrics-urls': 'http://127.0.0.1:2381',
      'advertise-client-urls': `https://${east.nodeAddress}:2379`,
      'client-transport-security': { ...files, 'client-cert-auth': true },
    };
    const command = ['etcd', '--config-file=/var/lib/rancher/rke2/server/db/etcd/config'];
    const { id, stdout, newClient } = await discoverStaticPod(test, new Namespace(east), {
      labels: STATIC,
      command,
      config,
    });
    expect(stdout).toContain('/var/lib/rancher/rke2/server/tls/etcd');
    await hub.apply(secretManifest(`${id}-client`, await newClient()));
    await expectServed(id);

    const scrape = async () => (await hub.request('get', `${clusterPath(id)}/members/default/metrics`)).text;
    await hub.patchSpec(id, { connection: { metrics: null } });
    await eventually(async () => expect(await scrape()).toContain('spec.connection.metrics'));
    await hub.patchSpec(id, { connection: { metrics: { port: 2382, scheme: 'https' } } });
    await eventually(async () => expect(await scrape()).toContain('etcd_server_has_leader 1'));
  });

  it("is set up as OpenShift's, whose certificates the hub reads beside it", async (test) => {
    const namespace = new Namespace(east, 'openshift-etcd');
    const urls = {
      'listen-client-urls': 'https://0.0.0.0:2379',
      'advertise-client-urls': `https://${east.nodeAddress}:2379`,
    };
    const command = ['etcd', ...asFlags({ ...TLS, ...urls, 'data-dir': '/tmp/etcd' })];
    const labels = { app: 'etcd', 'k8s-app': 'etcd', etcd: 'true', revision: '7' };
    const { id, stdout, newClient } = await discoverStaticPod(test, namespace, { labels, command });
    expect(parse(stdout).spec.connection.pods.selector).toBe('app=etcd,etcd=true');
    await eventually(async () =>
      expect(JSON.stringify((await hub.cluster(id)).status)).toContain('openshift-etcd/etcd-ca-bundle does not exist'),
    );
    const { 'ca.crt': ca, ...pair } = await newClient();
    await namespace.apply(secretManifest('openshift-etcd/etcd-client', pair), {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'etcd-ca-bundle' },
      data: { 'ca-bundle.crt': ca },
    });
    await expectServed(id);
  });
});
