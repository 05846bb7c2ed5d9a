import { expect } from 'vitest';
import type { Operation } from '../../src/api/operation.js';
import { clusterPath, eventually, type TestHub } from './test-hub.js';

export function postOperation(hub: TestHub, id: string, request: object, { dryRun = false } = {}) {
  return hub.request('post', `${clusterPath(id)}/operations${dryRun ? '?dryRun=true' : ''}`, request);
}

export async function planOf(hub: TestHub, id: string, request: object): Promise<Operation> {
  const { status, body } = await postOperation(hub, id, request, { dryRun: true });
  expect(status, body.detail).toBe(200);
  return body;
}

export async function startOperation(hub: TestHub, id: string, request: object): Promise<Operation> {
  const { status, body } = await postOperation(hub, id, request);
  expect(status, body.detail).toBe(202);
  return body;
}

/** Waits for the operation's end, and fails the test unless it ends in `phase`. */
export async function untilEnded(
  hub: TestHub,
  { id }: Operation,
  phase: string | RegExp = 'Completed',
  timeout = 240_000,
): Promise<Operation> {
  const ended = await eventually(async () => {
    const operation: Operation = await hub.ok('get', `/operations/${id}`);
    expect(operation.completionTime, operation.message).toBeDefined();
    return operation;
  }, timeout);
  expect(ended.phase, ended.message).toMatch(phase);
  return ended;
}

export async function runOperation(hub: TestHub, id: string, request: object, phase?: string): Promise<Operation> {
  return untilEnded(hub, await startOperation(hub, id, request), phase);
}

export async function operationsOf(hub: TestHub, id: string): Promise<Operation[]> {
  return (await hub.ok('get', `${clusterPath(id)}/operations`)).items;
}

/** The `nth` operation of this type that the hub starts by itself. */
export function automaticOperation(hub: TestHub, id: string, type: string, nth = 0): Promise<Operation> {
  return eventually(async () => {
    const found = (await operationsOf(hub, id)).filter((one) => one.automatic && one.type === type)[nth];
    expect(found, JSON.stringify((await hub.cluster(id)).status.conditions)).toBeDefined();
    return found!;
  }, 120_000);
}
