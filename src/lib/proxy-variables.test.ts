import { expect, it } from 'vitest';
import { proxyFor } from './proxy-variables.js';

it.for([
  ['https://api.example.com', '', true],
  ['https://localhost:6443', '', false],
  ['https://127.0.0.2', '', false],
  ['https://[::1]', '', false],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other.test, EXAMPLE.com', false],
  ['https://example.com', 'example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://api.example.com', '*.example.com', false],
  ['https://notexample.com', 'example.com', true],
  ['https://api.example.com', 'example.com:443', false],
  ['https://api.example.com:6443', 'example.com:443', true],
  ['https://192.0.2.7:6443', '192.0.2.0/24', false],
  ['https://198.51.100.7', '192.0.2.0/24,2001:db8::/32', true],
  ['https://[2001:db8::7]', '192.0.2.0/24,2001:db8::/32', false],
  ['https://[2001:db8::7]:6443', '[2001:db8::7]:6443', false],
  ['https://api.example.com', ',,/,:,[,192.0.2.0/99', true],
] as const)('sends %s, with NO_PROXY=%j, through the proxy: %s', ([url, NO_PROXY, isProxied]) => {
  expect(proxyFor(url, { HTTPS_PROXY: 'proxy:3128', NO_PROXY })).toBe(isProxied ? 'http://proxy:3128' : undefined);
});

it("takes the variable of the URL's scheme, in either case", () => {
  const environment = { HTTPS_PROXY: '', https_proxy: 'socks5://a', HTTP_PROXY: 'http://b', http_proxy: 'http://c' };
  expect(['https://x', 'http://x'].map((url) => proxyFor(url, environment))).toEqual(['socks5://a', 'http://b']);
});
