import { expect, it } from 'vitest';
import { AddressPolicy } from '../../lib/address-policy.js';
import { DirectRoute, type DirectRouteOptions } from './route.js';

async function targetsOf(options: DirectRouteOptions, ...advertised: string[][]) {
  const members = advertised.map((clientURLs, index) => ({
    id: `${index}`,
    name: '',
    peerURLs: [],
    clientURLs,
    role: 'Unknown' as const,
  }));
  return (await new DirectRoute(options, new AddressPolicy()).targets(members)).map(
    ({ label, serverNames }) => `${label} ${serverNames[0]}`,
  );
}

it('dials a mapped address and verifies the advertised name', async () => {
  const options = { endpoints: ['https://a:2379'], addressMap: { 'b:2379': '[2001:db8::1]:30000' } };
  expect(await targetsOf(options, ['https://a:2379'], ['https://b:2379'])).toEqual([
    'a:2379 a',
    '[2001:db8::1]:30000 b',
  ]);
});

it("does not take a remote member's localhost for the hub's own", async () => {
  const advertised = [['http://localhost:2379', 'http://b:2379'], ['http://127.0.0.1:2379']];
  expect(await targetsOf({ endpoints: ['http://a:2379'] }, ...advertised)).toEqual(['a:2379 a', 'b:2379 b']);
});

it('never follows a TLS endpoint to a plain one', async () => {
  expect(await targetsOf({ endpoints: ['https://a:2379'] }, ['http://b:2379'])).toEqual(['a:2379 a']);
});
