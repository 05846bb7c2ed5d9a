import type { lookup } from 'node:dns';
import { describe, expect, it } from 'vitest';
import { AddressPolicy, AddressRefused, isAddressRule } from './address-policy.js';

/** What a socket would be told to dial, given a resolver that answers with these. Nothing is dialled. */
function resolved(policy: AddressPolicy, host: string, ...addresses: string[]) {
  const resolver = (_name: string, _options: object, done: (error: null, found: object[]) => void) =>
    done(
      null,
      addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 })),
    );
  return new Promise((resolve, reject) =>
    policy
      .guard(host, resolver as typeof lookup)
      .lookup(host, { all: true }, (error, found) =>
        error ? reject(error) : resolve((found as { address: string }[]).map(({ address }) => address)),
      ),
  );
}

describe('the address policy', () => {
  it.for([
    '169.254.169.254',
    '::ffff:169.254.169.254',
    '[::ffff:a9fe:a9fe]',
    'fe80::1%eth0',
    '64:ff9b::169.254.169.254',
    'fd00:ec2::254',
    '100.100.100.200',
  ])('denies %s by default, and under a range that allows everything', (host) => {
    expect(new AddressPolicy().denialReason(host)).toMatch(/link-local/);
    expect(new AddressPolicy(['0.0.0.0/0', '::/0']).denialReason(host)).toMatch(/link-local/);
    expect(() => new AddressPolicy().guard(host)).toThrow(AddressRefused);
  });

  it('allows anything else by default, and a link-local address that is listed by itself', () => {
    for (const host of ['10.0.0.1', '127.0.0.1', '::1', 'etcd.example'])
      expect(new AddressPolicy().denialReason(host)).toBeUndefined();
    expect(new AddressPolicy(['169.254.7.7']).denialReason('169.254.7.7')).toBeUndefined();
  });

  it('lets a denial beat an allowance, however the address is spelt', () => {
    const policy = new AddressPolicy(['0.0.0.0/0', '*.example'], ['127.0.0.0/8', '*.vault.example']);
    for (const host of ['127.0.0.9', '0.0.0.0', '::', '::ffff:127.0.0.1', 'A.Vault.example.'])
      expect(policy.denialReason(host), host).toMatch(/ETCDHUB_DENY_ADDRESSES/);
    expect(policy.denialReason('notvault.example')).toBeUndefined();
  });

  it('judges a name by what it resolves to, and dials only what is permitted', async () => {
    const policy = new AddressPolicy(['10.0.0.0/8', '*.example']);
    expect(await resolved(policy, 'inside.test', '192.0.2.1', '10.1.1.1')).toEqual(['10.1.1.1']);
    expect(await resolved(policy, 'etcd.example', '192.0.2.1')).toEqual(['192.0.2.1']);
    await expect(resolved(policy, 'outside.test', '192.0.2.1')).rejects.toThrow(/192.0.2.1.*ETCDHUB_ALLOW_ADDRESSES/);
    await expect(resolved(policy, 'etcd.example', '169.254.169.254')).rejects.toThrow(/link-local/);
    await expect(resolved(new AddressPolicy(), '2852039166', '169.254.169.254')).rejects.toThrow(/link-local/);
  });

  it('knows a rule from a typo', () => {
    expect(['10.0.0.0/8', '::1', 'fd00::/8', '*.a.example', 'etcd'].filter((rule) => !isAddressRule(rule))).toEqual([]);
    expect(['10.0.0.0/33', '10.0.0', 'http://a', 'a:2379', '*', '10.0.0.0/'].filter(isAddressRule)).toEqual([]);
  });
});
