import { expect, it } from 'vitest';
import { describeKeptFields, findKeptFields, withKeptFields } from './kept-fields.js';

const declared = {
  spec: { size: 3, image: 'ours', env: [], pod: { claim: { size: '8Gi', modes: ['RWO'] }, labels: { a: 'b' } } },
};
const found = { spec: { size: 3, image: 'theirs', learners: ['2'], pod: { labels: { a: 'b', c: 'd' } } } };
const kept = findKeptFields(declared, found);
const asJson = (value: object) => JSON.parse(JSON.stringify(value));

it('asks for nothing but what was found, and for no empty parent', () => {
  expect(asJson(withKeptFields(declared, kept))).toEqual({
    spec: { size: 3, image: 'theirs', pod: { labels: { a: 'b' } } },
  });
  expect(describeKeptFields(kept)).toEqual(['spec.image', 'spec.pod.claim.size', 'spec.pod.claim.modes']);
});

it('lets through only the fields that were edited since', () => {
  const edited = { spec: { ...declared.spec, size: 5, image: 'newer' } };
  expect(asJson(withKeptFields(edited, kept))).toEqual({
    spec: { size: 5, image: 'newer', pod: { labels: { a: 'b' } } },
  });
});

it('keeps the spelling of a quantity, and does not call it a difference', () => {
  const [ours, theirs] = ['1Gi', '1024Mi'].map((storage) => ({ spec: { requests: { storage } } }));
  const fields = findKeptFields(ours, theirs);
  expect([withKeptFields(ours!, fields), describeKeptFields(fields)]).toEqual([theirs, []]);
});
