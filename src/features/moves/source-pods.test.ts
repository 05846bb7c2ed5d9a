import { expect, it } from 'vitest';
import type { Pod } from '../../clients/kube/objects.js';
import { podRestartedByAlarm } from './source-pods.js';

const asking = (path: string, more = {}) => ({ httpGet: { path, port: 2381 }, ...more });
const running = (command: string) => ({ exec: { command: command.split(' ') } });

it.each([
  [asking('/health'), true],
  [asking('/health?serializable=true'), true],
  [asking('/health?exclude=NOSPACE&serializable=true'), false],
  [asking('/livez'), false],
  [asking('/health', { periodSeconds: 60, failureThreshold: 20 }), false],
  [running('etcdctl endpoint health'), true],
  [running('/opt/bitnami/scripts/etcd/healthcheck.sh'), true],
  [running('curl http://localhost:2381/health'), true],
  [running('curl http://localhost:2381/health?exclude=NOSPACE'), false],
  [running('etcdctl endpoint status'), false],
  [{ tcpSocket: { port: 2379 } }, false],
])('knows whether the liveness probe %j restarts a member in 15 minutes of NOSPACE', (livenessProbe, restarts) => {
  const pod = { metadata: { name: 'db' }, spec: { containers: [{ name: 'etcd', livenessProbe }] } } as Pod;
  expect(podRestartedByAlarm([pod], 900_000) !== undefined).toBe(restarts);
});
