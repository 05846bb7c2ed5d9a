import { expect, type TestContext } from 'vitest';
import type { OldSideStatus } from '../../src/api/cluster-status.js';
import { east, Namespace, west } from './kubernetes.js';
import { Relay } from './relay.js';
import { eventually, type TestHub } from './test-hub.js';

export const TO_WEST = { type: 'Failover', context: 'west', confirm: 'db' };

/** The namespace of the same name in west, which is removed after the test. */
export function inWest({ name }: Namespace, { onTestFinished }: TestContext): Namespace {
  const there = new Namespace(west, name);
  onTestFinished(() => there.remove());
  return there;
}

/** Registers west, and east behind a relay. Cutting the relay loses east to the hub, while its etcd goes on serving. */
export async function addLosableEast(hub: TestHub, { onTestFinished }: TestContext) {
  const { relay, kubeconfig } = await Relay.toApiServer(east);
  onTestFinished(() => relay.close());
  await Promise.all([hub.ok('put', '/contexts/east', { kubeconfig }), hub.addContexts(west)]);
  const lose = async () => {
    relay.cut();
    await eventually(async () => expect((await hub.ok('get', '/contexts/east')).status.reachable).toBe(false));
  };
  return { relay, kubeconfig, lose };
}

export function untilOldSide(hub: TestHub, id: string, wanted: Partial<OldSideStatus>): Promise<OldSideStatus> {
  return eventually(async () => {
    const side = (await hub.cluster(id)).status.oldSides?.at(-1);
    expect(side, side?.message).toMatchObject(wanted);
    return side!;
  }, 180_000);
}
