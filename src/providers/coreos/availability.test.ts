import { expect, it } from 'vitest';
import { judgeAvailability } from './availability.js';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const ago = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString();
const AVAILABLE = { type: 'Available', status: 'True' };
const scaling = (minutes: number) => ({ type: 'Scaling', status: 'True', lastUpdateTime: ago(minutes) });
const running = { status: { containerStatuses: [{ state: { running: {} } }] } };
const terminated = { status: { containerStatuses: [{ state: { terminated: { exitCode: 1 } } }] } };
const initFailed = { status: { initContainerStatuses: [{ state: { terminated: { exitCode: 1 } } }] } };

function judge({
  health = 'Unknown',
  voters = 3,
  size = 3,
  age = 1,
  ready = 0,
  conditions = [],
  pods = [running],
  phase = 'Running',
}: any) {
  const status = { phase, conditions, members: { ready: Array.from({ length: ready }, String) } };
  const live: any = { metadata: { creationTimestamp: ago(age) }, spec: { size }, status };
  const observation: any = { health, message: '', members: Array.from({ length: voters }) };
  const { status: value, reason } = judgeAvailability(live, observation, pods, NOW);
  return `${value} ${reason}`;
}

it.each([
  ['available, with quorum', { conditions: [AVAILABLE], health: 'Degraded' }, 'True EtcdRunning'],
  ['new', {}, 'False EtcdScalingUp'],
  ['serving, with members still to come', { health: 'Healthy', voters: 1, ready: 1 }, 'False EtcdScalingUp'],
  ['no member ready after five minutes', { age: 6 }, 'False EtcdFailed'],
  ['a member ready after five minutes', { age: 6, ready: 1 }, 'False EtcdScalingUp'],
  ['one of three ready, and a container ended', { ready: 1, pods: [running, terminated] }, 'False EtcdFailed'],
  ['two of three ready, and a container ended', { ready: 2, pods: [terminated] }, 'False EtcdScalingUp'],
  ['a lone member whose container ended', { size: 1, pods: [terminated] }, 'False EtcdScalingUp'],
  ['only an init container ended', { pods: [initFailed] }, 'False EtcdScalingUp'],
  ['given up by the operator', { phase: 'Failed' }, 'False EtcdFailed'],
  ['whole, though the operator has said nothing', { health: 'Healthy', age: 60 }, 'True EtcdRunning'],
  ['stale: no quorum', { conditions: [AVAILABLE], ready: 3, health: 'Unavailable' }, 'False EtcdFailed'],
  ['stale: no pod', { conditions: [AVAILABLE], ready: 3, pods: [] }, 'False EtcdFailed'],
  ['available, and out of reach', { conditions: [AVAILABLE], ready: 3 }, 'Unknown EtcdStatusUnknown'],
  ['waiting for a second voter', { conditions: [AVAILABLE, scaling(1)], health: 'Unavailable' }, 'False EtcdScalingUp'],
  ['waiting too long for it', { conditions: [AVAILABLE, scaling(6)], health: 'Unavailable' }, 'False EtcdFailed'],
])('%s', (_name, situation, verdict) => {
  expect(judge(situation)).toBe(verdict);
});
