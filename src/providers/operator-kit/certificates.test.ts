import { X509Certificate } from 'node:crypto';
import { afterEach, expect, it, vi } from 'vitest';
import type { ClusterScope } from '../../core/contract/provider.js';
import { CertificateIssuer } from './certificate-issuer.js';

const DAY_MS = 86_400_000;
const request = { commonName: 'db-0', hosts: ['db.shop.svc', '2001:db8::1'] };

function opener() {
  const stored = new Map<string, unknown>();
  const vault = {
    read: async (name: string) => stored.get(name),
    write: async (name: string, value: unknown) => void stored.set(name, value),
  };
  return () =>
    CertificateIssuer.open({
      vault,
      placement: { role: 'Home' },
      cluster: { spec: {}, name: 'db' },
    } as unknown as ClusterScope);
}

afterEach(() => {
  vi.useRealTimers();
});

it("signs with the cluster's CA, for the names asked for", async () => {
  const certificates = await opener()();
  const issued = new X509Certificate((await certificates.certificate('server', request)).cert);
  expect(issued.verify(new X509Certificate(certificates.authority.cert).publicKey)).toBe(true);
  expect([issued.checkHost('db.shop.svc'), issued.checkIP('2001:db8::1'), issued.ca]).toEqual([
    ...request.hosts,
    false,
  ]);
});

it('issues again only when the names change, or after 16 months', async () => {
  const open = opener();
  const issue = async (hosts: string[]) => (await (await open()).certificate('server', { ...request, hosts })).cert;
  const first = await issue(['a']);
  const second = await issue(['a', 'b']);
  expect(second).not.toBe(first);
  vi.setSystemTime(Date.now() + 480 * DAY_MS);
  expect(await issue(['a', 'b'])).toBe(second);
  vi.setSystemTime(Date.now() + 10 * DAY_MS);
  expect(await issue(['a', 'b'])).not.toBe(second);
});
