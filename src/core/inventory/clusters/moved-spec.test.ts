import { describe, expect, it } from 'vitest';
import type { ClusterSpec } from '../../../api/cluster.js';
import { checkPlacementKept, specAfterEdit, warnOfSettingBack } from './moved-spec.js';

const common = { targetNamespace: 'shop', size: 3, deletionPolicy: 'RetainData', paused: false } as const;
const declared: ClusterSpec = {
  ...common,
  provider: 'coreos',
  context: 'east',
  args: ['--a'],
  providerOptions: { flavour: 'on2it' },
};
const running: ClusterSpec = {
  ...common,
  provider: 'native',
  context: 'west',
  args: ['--a'],
  expose: { type: 'NodePort' },
};
const moved = { namespace: 'shop', name: 'orders', spec: running, declaredSpec: declared };

describe('the spec of a cluster that has been moved', () => {
  it('runs on as it is when the old manifest is applied again', () => {
    expect(specAfterEdit(moved, declared)).toEqual(running);
  });

  it('is spread again after a failover by an edit of spread, and on the network of the manifest', () => {
    const wide: ClusterSpec = {
      ...declared,
      spread: [{ context: 'east', size: 3 }],
      peerNetwork: { type: 'ClusterIP' },
    };
    const [failed, spread] = [{ ...moved, declaredSpec: wide }, [{ context: 'north', size: 3 }]];
    expect(specAfterEdit(failed, wide)).toEqual(running);
    expect(specAfterEdit(failed, { ...wide, spread })).toEqual({ ...running, spread, peerNetwork: wide.peerNetwork });
  });

  it('takes over what is added, changed and removed in the old manifest, and nothing else', () => {
    const edited = { ...declared, size: 5, args: undefined, version: '3.6.18' };
    expect(specAfterEdit(moved, edited)).toEqual({ ...running, size: 5, args: undefined, version: '3.6.18' });
  });

  it('follows a manifest that names the new placement, and warns of what that sets back', () => {
    const caughtUp = { ...running, size: 5, expose: { type: 'ClusterIP' as const } };
    const before = { ...moved, declaredSpec: { ...running, context: 'east', expose: caughtUp.expose } };
    expect(specAfterEdit(before, caughtUp)).toEqual(caughtUp);
    expect(warnOfSettingBack(before, caughtUp, caughtUp).map(({ path }) => path)).toEqual(['spec.expose.type']);
  });

  it('keeps what a move has set when it is back where the manifest says', () => {
    const home = { ...moved, declaredSpec: { ...running, expose: undefined } };
    expect(specAfterEdit(home, { ...home.declaredSpec, size: 5 })).toEqual({ ...running, size: 5 });
  });

  it('lets no pod setting into a namespace that the manifest does not name', () => {
    const elsewhere = { ...moved, spec: { ...running, targetNamespace: 'bank' } };
    expect(specAfterEdit(elsewhere, { ...declared, paused: true }).paused).toBe(true);
    expect(() => specAfterEdit(elsewhere, { ...declared, args: ['--b'] })).toThrow(
      /spec.args: .*targetNamespace: bank/,
    );
  });

  it('may name the old place or the new one, and any other is refused with the command that moves it', () => {
    expect(() => checkPlacementKept(moved, { ...declared, context: 'west' })).not.toThrow();
    expect(() => checkPlacementKept(moved, { ...declared, context: 'north' })).toThrow(
      'spec.context: Cannot be changed by an edit: it is west. To move the cluster, run etcdhub move shop/orders --to-context north. If its context is lost, see etcdhub failover.',
    );
    expect(() => checkPlacementKept({ ...moved, declaredSpec: null }, { ...running, context: 'east' })).toThrow(
      'spec.context',
    );
  });
});
