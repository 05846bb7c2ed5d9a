import { describe, expect, it } from 'vitest';
import { selectTargets, type SelectionOptions } from './selection.js';

describe('a selection', () => {
  it('takes the kind from what -o name printed, and two parts as a namespace and a name', async () => {
    expect((await selectTargets(['backup/shop/a'], {})).targets).toEqual([
      { plural: 'backups', namespace: 'shop', name: 'a' },
    ]);
    expect((await selectTargets(['backup/a'], {})).targets).toEqual([
      { plural: 'clusters', namespace: 'backup', name: 'a' },
    ]);
  });

  it.for<[string, string[], SelectionOptions]>([
    ['is not a cluster', ['cluster', 'backup/shop/a'], {}],
    ['--selector is empty', [], { selector: ' ' }],
    ['a name or --selector', ['a'], { selector: 'tier=gold' }],
    ['Choose in one way', ['a'], { all: true }],
    ['Choose in one way', [], { all: true, selector: 'tier=gold' }],
    ['Write NAMESPACE/a', ['a'], { allNamespaces: true }],
    ['give -f, -l or --all', [], { allNamespaces: true }],
    ['one namespace at a time', ['secrets'], { all: true, allNamespaces: true }],
  ])('that could be misread is refused with "%s"', async ([message, words, options]) => {
    await expect(selectTargets(words, options)).rejects.toThrow(message);
  });
});
