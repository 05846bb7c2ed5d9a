// Runs cert-manager's own controller if ETCDHUB_TEST_CERT_MANAGER names it, and otherwise a stand-in for its CA issuer.
import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { kubectl, type KubeCluster } from '../sandbox/index.js';
import { ServerProcess } from '../sandbox/local/server-process.js';
import { secretValuesOf, type CompanyCa } from './company-ca.js';
import type { Namespace } from './kubernetes.js';
import { eventually, secretManifest } from './test-hub.js';

const { ETCDHUB_TEST_CERT_MANAGER: CONTROLLER, ETCDHUB_TEST_CERT_MANAGER_CRDS: CRDS = '' } = process.env;
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };

/** For the stand-in: the CA of each namespace's issuer, and its root. */
const issuers = new Map<string, [CompanyCa, CompanyCa]>();

function standInCrd(kind: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: 'v1', served: true, storage: true, schema }];
  const spec = { group: 'cert-manager.io', scope: 'Namespaced', names: { kind, plural }, versions };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.cert-manager.io` },
    spec,
  };
}

async function answer(cluster: KubeCluster, { metadata: { name, namespace }, spec }: any): Promise<void> {
  const [ca, root] = issuers.get(`${cluster.name} ${namespace}`)!;
  const request = new x509.Pkcs10CertificateRequest(Buffer.from(spec.request, 'base64').toString());
  const leaf = await x509.X509CertificateGenerator.create({
    subject: request.subjectName,
    issuer: new x509.X509Certificate(ca.cert).subjectName,
    notAfter: new Date(Date.now() + 1000 * parseFloat(spec.duration)),
    publicKey: request.publicKey,
    signingKey: ca.keys.privateKey,
    signingAlgorithm: ca.algorithm as Algorithm,
    extensions: request.getExtensions('2.5.29.17'),
  });
  const status = { ...READY, certificate: btoa(`${leaf.toString('pem')}\n${ca.cert}`), ca: btoa(root.cert) };
  await kubectl(cluster, [
    '-n',
    namespace,
    'patch',
    'certificaterequest',
    name,
    '--type=merge',
    '-p',
    JSON.stringify({ status }),
  ]);
}

/** Resolves to a function that stops it. */
export async function startCertManager(cluster: KubeCluster): Promise<() => Promise<void>> {
  const input = JSON.stringify({
    apiVersion: 'v1',
    kind: 'List',
    items: ['Issuer', 'CertificateRequest'].map(standInCrd),
  });
  await kubectl(cluster, ['apply', '--server-side', '-f', CONTROLLER ? CRDS : '-'], { input });
  await eventually(() => kubectl(cluster, ['get', 'issuers,certificaterequests', '-A']));
  if (CONTROLLER) {
    const listeners = ['--metrics-listen-address=127.0.0.1:0', '--internal-healthz-listen-address=127.0.0.1:0'];
    const args = [`--kubeconfig=${cluster.kubeconfigPath}`, '--leader-elect=false', ...listeners];
    const server = new ServerProcess(CONTROLLER, args, join(cluster.folder, 'logs/cert-manager'), () => {});
    server.launch();
    return () => server.kill();
  }
  const stopping = new AbortController();
  const signing = (async () => {
    for (; !stopping.signal.aborted; await pause(300)) {
      const { items } = JSON.parse(await kubectl(cluster, ['get', 'certificaterequests', '-A', '-o', 'json']));
      // A request may be deleted before it is answered.
      await Promise.allSettled(items.filter((one: any) => !one.status).map((one: any) => answer(cluster, one)));
    }
  })();
  return () => (stopping.abort(), signing);
}

/** Makes the Issuer `company`, or gives it another CA. */
export async function applyIssuer(namespace: Namespace, ca: CompanyCa, root: CompanyCa): Promise<void> {
  issuers.set(`${namespace.cluster.name} ${namespace.name}`, [ca, root]);
  const issuer = {
    apiVersion: 'cert-manager.io/v1',
    kind: 'Issuer',
    metadata: { name: 'company' },
    spec: { ca: { secretName: 'company' } },
  };
  await namespace.apply(
    secretManifest(`${namespace.name}/company`, secretValuesOf(ca, root)),
    CONTROLLER ? issuer : { ...issuer, status: READY },
  );
}
