import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { type AddressInfo, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { KubeClient } from '../../src/clients/kube/client.js';
import { parseKubeconfig } from '../../src/clients/kube/kubeconfig.js';
import type { KeyPair } from '../../src/core/contract/client-authority.js';
import { createAuthority, issueCertificate } from '../../src/providers/operator-kit/x509.js';
import { createAuthority as createTestAuthority } from '../sandbox/certificates.js';
import { PROXIED_HOST, startForwardProxy } from '../support/forward-proxy.js';
import { kubeconfigFor } from '../support/relay.js';

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

describe('logging in to a stand-in API server, which tells each caller who it is', () => {
  let authority: KeyPair;
  let port: number;

  async function clientWith(user: object, cluster: object = {}) {
    const trust = { 'certificate-authority-data': btoa(authority.cert), 'tls-server-name': 'api.test', ...cluster };
    const client = new KubeClient(await parseKubeconfig(kubeconfigFor(`https://127.0.0.1:${port}`, user, trust)), 1);
    onTestFinished(() => client.close());
    return () => client.request('/');
  }

  beforeEach(async () => {
    authority = await createAuthority('stand-in');
    const identity = await issueCertificate(authority, { commonName: 'api', hosts: ['api.test'] });
    const options = { ...identity, ca: authority.cert, requestCert: true, rejectUnauthorized: false };
    port = await listen(
      createServer(options, ({ socket, headers }, response) => {
        response.end(
          JSON.stringify({
            ...headers,
            remotePort: socket.remotePort,
            certificate: (socket as TLSSocket).getPeerCertificate().subject?.CN,
          }),
        );
      }),
    );
  });

  it('presents a client certificate, and passes on impersonation', async () => {
    const { cert, key } = await issueCertificate(authority, { commonName: 'admin', hosts: [] });
    const ask = await clientWith({ 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key), as: 'viewer' });
    expect(await ask()).toMatchObject({ certificate: 'admin', 'impersonate-user': 'viewer' });
  });

  it('sends a password, and the UID and groups to impersonate', async () => {
    const ask = await clientWith({ username: 'a', password: 'b', as: 'viewer', 'as-uid': '7', 'as-groups': ['x'] });
    const expected = { authorization: `Basic ${btoa('a:b')}`, 'impersonate-uid': '7', 'impersonate-group': 'x' };
    expect(await ask()).toMatchObject(expected);
  });

  it("reads no file by the field token-file, which only the library's own reader knows", async () => {
    const folder = await mkdtemp(join(tmpdir(), 'etcdhub-token-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, 'token'), 'private');
    const ask = await clientWith({ 'token-file': join(folder, 'token') });
    expect(await ask()).not.toHaveProperty('authorization');
  });

  it('keeps one connection for its calls', async () => {
    const ask = await clientWith({ token: 'a' });
    const { remotePort } = (await ask()) as { remotePort: number };
    expect([await ask(), await ask()]).toMatchObject([{ remotePort }, { remotePort }]);
  });

  it('sends nothing to a server with another CA or another name', async () => {
    const stranger = { 'certificate-authority-data': btoa((await createAuthority('another')).cert) };
    await expect((await clientWith({ token: 'a' }, stranger))()).rejects.toThrow(/verify|self-signed/);
    await expect((await clientWith({ token: 'a' }, { 'tls-server-name': 'other.test' }))()).rejects.toThrow(
      'does not match',
    );
  });

  it.for(['the kubeconfig', 'the environment'])(
    'goes through the proxy of %s, over one kept connection',
    async (source) => {
      const proxy = await startForwardProxy();
      onTestFinished(proxy.close);
      onTestFinished(() => void vi.unstubAllEnvs());
      vi.stubEnv('NO_PROXY', 'example.com').stubEnv(
        'HTTPS_PROXY',
        source === 'the environment' ? proxy.url : 'http://127.0.0.1:1',
      );
      const server = `https://${PROXIED_HOST}:${port}`;
      const ask = await clientWith(
        { token: 'a' },
        { server, 'proxy-url': source === 'the kubeconfig' ? proxy.url : undefined },
      );
      for (let call = 0; call < 3; call += 1) expect(await ask()).toMatchObject({ authorization: 'Bearer a' });
      expect(proxy.asked).toEqual([`${PROXIED_HOST}:${port}`]);
    },
  );

  it('trusts an issuing CA without its root, through a proxy too, and no other with the same name', async () => {
    const [issuing, other] = await Promise.all([1, 2].map(() => createTestAuthority('issuing', { isIssuing: true })));
    const own = await listen(
      createServer(await issuing!.issue('api', ['api.test']), (_, response) => response.end('{}')),
    );
    const proxy = await startForwardProxy();
    onTestFinished(proxy.close);
    for (const route of [{}, { 'proxy-url': proxy.url }]) {
      const trusting = (cert: string) =>
        clientWith({}, { server: `https://127.0.0.1:${own}`, 'certificate-authority-data': btoa(cert), ...route });
      expect(await (await trusting(issuing!.cert))()).toEqual({});
      await expect((await trusting(other!.cert))()).rejects.toThrow(/certificate/);
    }
  });

  it('picks up a token that is rotated on disk', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'etcdhub-token-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const tokenFile = join(folder, 'token');
    await writeFile(tokenFile, 'old\n');
    const ask = await clientWith({ tokenFile });
    expect(await ask()).toMatchObject({ authorization: 'Bearer old' });
    await writeFile(tokenFile, '\uFEFFnew\r\n', 'utf16le');
    vi.setSystemTime(Date.now() + 61_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await ask()).toMatchObject({ authorization: 'Bearer new' });
  });
});
