import { expect, it } from 'vitest';
import { QUICK_SUBJECTS, SUBJECTS, type Subject } from '../support/contract-subjects.js';
import { east } from '../support/kubernetes.js';
import { describeContract } from '../support/provider-contract.js';
import { TestHub } from '../support/test-hub.js';

it('has a subject of the contract for every provider that the hub lists', async ({ onTestFinished }) => {
  const hub = await TestHub.start();
  onTestFinished(() => hub.stop().then(() => undefined));
  const listed = (await hub.ok('get', '/providers')).items.map(({ type, supports }: any) => [
    type,
    supports.createsClusters,
  ]);
  const subjects = Object.values<Subject>(SUBJECTS);
  expect(Object.fromEntries(listed)).toEqual(
    Object.fromEntries(subjects.map(({ type, downstream }) => [type, !!downstream])),
  );
});

for (const name of QUICK_SUBJECTS) describeContract(name, east);
