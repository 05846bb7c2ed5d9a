import { expect, it } from 'vitest';
import { overlaps } from './addresses.js';

const slot = { name: 'etcdhub0', range: '10.176.0.0/16', prefix: '10.176' };

it.each(['10.0.0.0/8', '10.176.0.0/16', '10.176.200.0/24', '10.176.3.4'])('avoids a host route to %s', (route) => {
  expect(overlaps(slot, route)).toBe(true);
});

it.each(['default', '0.0.0.0/1', '10.177.0.0/16', '10.17.0.0/16'])('ignores a host route to %s', (route) => {
  expect(overlaps(slot, route)).toBe(false);
});
