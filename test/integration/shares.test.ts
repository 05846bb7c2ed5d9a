import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MAX_INPUT_BYTES } from '../../src/lib/input-limits.js';
import { clientWith, makeToken } from '../support/access.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, query, secretManifest, TestHub } from '../support/test-hub.js';

describe('requests that announce a large body and send none', () => {
  let hub: TestHub;
  beforeAll(async () => {
    hub = await TestHub.start();
  });
  afterAll(() => hub.stop());

  async function announce(grant: object, path = '/apply') {
    const { token } = await makeToken(hub, grant);
    const headers = {
      authorization: `Bearer ${token}`,
      'content-length': MAX_INPUT_BYTES,
      'content-type': 'text/yaml',
    };
    const sent = request(`${hub.process.url}/api/v1${path}`, { method: 'POST', headers }).on('error', () => undefined);
    onTestFinished(() => void sent.destroy());
    sent.flushHeaders();
    return sent;
  }

  it.each([
    [403, { role: 'viewer' }, '/apply'],
    [403, { role: 'operator', namespaces: ['own'] }, '/namespaces/other/secrets'],
    [404, { role: 'viewer' }, '/nothing'],
  ])('get %i at once as %j on %s', async (status, grant, path) => {
    const [response] = (await once(await announce(grant, path), 'response')) as [IncomingMessage];
    expect(response.statusCode).toBe(status);
  });

  it("hold no other tenant's large write, however many tokens send them", async () => {
    for (let index = 0; index < 20; index += 1)
      await announce({ role: 'operator', namespaces: [`greedy-${index % 2}`] });
    const asOther = clientWith(hub, (await makeToken(hub, { role: 'operator', namespaces: ['modest'] })).token);
    const secrets = ['a', 'b', 'c', 'd'].map((name) => secretManifest(`modest/${name}`, { a: 'x'.repeat(900_000) }));
    await asOther('post', '/apply', secrets).expect(200);
  });
});

it('checks a refused context once an interval, however many clusters it has, and takes a corrected one', async () => {
  const server = `https://127.0.0.1:${await closedPort()}`;
  const lenient = await TestHub.start();
  await lenient.ok('put', '/contexts/lax', { kubeconfig: kubeconfigFor(server.replace('127.0.0.1', 'localhost')) });
  const spec = { provider: 'native', context: 'lax', version: '3.6.4' };
  await lenient.apply(...Array.from({ length: 40 }, (_, index) => clusterManifest(`shop/db-${index}`, spec)));
  await lenient.stop();
  await query(
    lenient.databaseUrl,
    `CREATE TABLE writes (at timestamptz);
     CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO writes VALUES (now()); RETURN NULL; END $$;
     CREATE TRIGGER note AFTER UPDATE ON contexts FOR EACH ROW EXECUTE FUNCTION note()`,
  );
  const hub = await TestHub.start({
    env: { ETCDHUB_DATABASE_URL: lenient.databaseUrl, ETCDHUB_DENY_ADDRESSES: 'localhost' },
  });
  onTestFinished(async () => {
    await hub.stop();
  });
  await hub.until('shop/db-39', 'Synced', { message: expect.stringContaining('ETCDHUB_DENY_ADDRESSES') });
  await hub.afterPolls('shop/db-39', 3);
  const tally = 'SELECT count(*) - extract(epoch FROM now() - min(at)) AS extra FROM writes';
  // The interval is a second.
  expect(Number((await query<{ extra: string }>(hub.databaseUrl, tally))[0]!.extra)).toBeLessThan(5);

  await hub.ok('put', '/contexts/lax', { kubeconfig: kubeconfigFor(server) });
  await hub.until('shop/db-39', 'Synced', { message: expect.stringContaining('ECONNREFUSED') });
});
