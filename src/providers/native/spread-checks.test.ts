import { expect, it } from 'vitest';
import { SOURCE_RANGES_ANNOTATION } from '../../api/exposure.js';
import { managedSpecOf } from '../operator-kit/managed-spec.js';
import { checkSpread, checkSpreadChange, warnOfSpread } from './spread-checks.js';

const over = (...sizes: number[]) => sizes.map((size, index) => ({ context: `c${index}`, size }));
const specOf = (spec: object) => managedSpecOf({ namespace: 'shop', spec: { context: 'c0', ...spec } as any });
const pathsOf = (problems: { path: string }[]) => problems.map(({ path }) => path);
const plain = { spread: over(1, 1, 1), tls: { enabled: false } };

it.each<[string, object, string[]]>([
  ['a size that is left out', { spread: over(2, 2, 1) }, []],
  ['sizes that do not add up', { spread: over(1, 1, 1), size: 5 }, ['spec.size']],
  ['too many voters', { spread: over(3, 3, 3) }, ['spec.spread']],
  ['a context named twice', { spread: [...over(1, 1), ...over(1)] }, ['spec.spread[2].context']],
  [
    'two leaders',
    { spread: over(1, 2).map((one) => ({ ...one, preferLeader: true })) },
    ['spec.spread[1].preferLeader'],
  ],
  ['a network with no spread', { peerNetwork: { type: 'ClusterIP' } }, ['spec.peerNetwork']],
  ['node ports with no TLS', plain, ['spec.peerNetwork.type']],
  ['a flat network with no TLS', { ...plain, peerNetwork: { type: 'ClusterIP' } }, []],
  ['open balancers with no TLS', { ...plain, peerNetwork: { type: 'LoadBalancer' } }, ['spec.peerNetwork.type']],
  [
    'closed balancers with no TLS',
    { ...plain, peerNetwork: { type: 'LoadBalancer', annotations: { [SOURCE_RANGES_ANNOTATION]: '10.0.0.0/8' } } },
    [],
  ],
])('judges %s', (_what, spec, paths) => {
  expect(pathsOf(checkSpread(specOf(spec)))).toEqual(paths);
});

it("keeps each context's storage class, and the type of the bridges", () => {
  const west = { spread: [{ context: 'west', size: 3, storageClassName: 'fast' }] };
  const change = (from: object, to: object) => pathsOf(checkSpreadChange(specOf(from), specOf(to)));
  expect(change({}, west)).toEqual([]);
  expect(change(west, { context: 'west' })).toEqual(['spec.storage.storageClassName']);
  expect(change(west, { context: 'west', storage: { storageClassName: 'fast' } })).toEqual([]);
  const wide = { spread: over(1, 1, 1) };
  expect(change(wide, { ...wide, peerNetwork: { type: 'LoadBalancer' } })).toEqual(['spec.peerNetwork.type']);
});

it('warns of a layout that can lose no context', () => {
  const layouts = [[3], [1, 1], [2, 1], [1, 1, 1], [2, 1, 1], [2, 2, 1], [3, 1, 1], [1, 1, 1, 1]];
  const warned = layouts.filter((sizes) => warnOfSpread(specOf({ spread: over(...sizes) })).length > 0);
  expect(warned).toEqual([
    [1, 1],
    [2, 1],
    [2, 1, 1],
    [3, 1, 1],
  ]);
});
