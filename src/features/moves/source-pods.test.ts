import { expect, it } from 'vitest';
import type { Pod } from '../../clients/kube/objects.js';
import { checkProbes, defaultWriteStopLimit } from './source-pods.js';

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
  expect(checkProbes([pod], { type: 'Move', writeStopLimit: '15m' }).length > 0).toBe(restarts);
});

it("ends the write stop before a chart's probe restarts a pod, and never lets one restart that would remove its member", () => {
  const livenessProbe = {
    ...running('/opt/bitnami/scripts/etcd/healthcheck.sh'),
    periodSeconds: 30,
    failureThreshold: 5,
  };
  const podsWith = (more: object) => [
    { metadata: { name: 'db' }, spec: { containers: [{ name: 'etcd', livenessProbe, ...more }] } } as Pod,
  ];
  const [staying, leaving] = [
    podsWith({}),
    podsWith({ lifecycle: { preStop: running('/opt/bitnami/scripts/etcd/prestop.sh') } }),
  ];
  const allowed = { type: 'Move', allowRestarts: true } as const;
  expect([
    defaultWriteStopLimit(staying, { type: 'Move' }),
    defaultWriteStopLimit(staying, allowed),
    defaultWriteStopLimit(leaving, allowed),
  ]).toEqual(['100s', '15m', '100s']);
  expect([staying, leaving].map((pods) => checkProbes(pods, { ...allowed, writeStopLimit: '15m' }))).toEqual([
    [],
    [{ path: 'writeStopLimit', message: expect.stringContaining('would then remove the member') }],
  ]);
  expect(checkProbes(leaving, { ...allowed, writeStopLimit: '100s' })).toEqual([]);
});
