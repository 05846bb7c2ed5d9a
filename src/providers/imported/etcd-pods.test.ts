import { expect, it } from 'vitest';
import { listenerOf, isEtcdPod } from './etcd-pods.js';

const pod = (container: object, metadata: object = {}): any => ({ metadata, spec: { containers: [container] } });

it.each([
  [true, { image: 'registry.k8s.io/etcd:3.5.15-0', command: ['etcd', '--name=a'] }],
  [true, { image: 'example/custom', command: ['/usr/local/bin/etcd'] }],
  [true, { image: 'docker.io/bitnami/etcd:3.5' }],
  [true, { image: 'quay.io/coreos/etcd@sha256:0', command: ['sh', '-c', 'exec etcd --name $HOSTNAME'] }],
  [true, { image: 'quay.io/coreos/etcd:v3.5.0', command: ['/start.sh'], ports: [{ containerPort: 2379 }] }],
  [false, { image: 'quay.io/coreos/etcd:v3.5.0', command: ['etcdctl', 'snapshot', 'save'] }],
  [false, { image: 'quay.io/coreos/etcd:v3.5.0', command: ['etcd'], args: ['grpc-proxy', 'start'] }],
  [false, { image: 'ghcr.io/on2itsecurity/etcd-operator:v1.2.2' }],
  [false, { image: 'registry.k8s.io/kube-apiserver:v1.34.3', command: ['kube-apiserver', '--etcd-cafile=/pki/etcd'] }],
])('says %s to %j', (expected, container) => {
  expect(isEtcdPod(pod(container))).toBe(expected);
});

it("leaves out a Job's pod", () => {
  expect(isEtcdPod(pod({ image: 'bitnami/etcd' }, { ownerReferences: [{ kind: 'Job' }] }))).toBe(false);
});

it.each([
  [
    { command: ['etcd', '--listen-client-urls=https://127.0.0.1:2379,https://192.0.2.1:2379'] },
    { tls: true, port: 2379 },
  ],
  [
    { command: ['etcd'], args: ['--listen-client-urls', 'http://$(POD_IP):4001'] },
    { tls: false, port: 4001 },
  ],
  [
    { image: 'bitnami/etcd', env: [{ name: 'ETCD_LISTEN_CLIENT_URLS', value: 'https://[::]:2379' }] },
    { tls: true, port: 2379 },
  ],
])('finds where %j listens', (container, listener) => {
  expect(listenerOf(pod(container))).toMatchObject(listener);
});

it.each([
  ['https://$(POD_IP):2379', false],
  ['https://$(POD_IP):2379,https://127.0.0.1:2379', true],
  ['http://0.0.0.0:2379', true],
])('tells whether port-forward reaches a member that listens at %s', (urls, isOnLoopback) => {
  expect(listenerOf(pod({ command: ['etcd', `--listen-client-urls=${urls}`] }))).toMatchObject({ isOnLoopback });
});
