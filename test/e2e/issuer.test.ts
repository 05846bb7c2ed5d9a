import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { describeInAll } from '../support/breadth.js';
import { applyIssuer, startCertManager } from '../support/cert-manager.js';
import { createCompanyCa, type CompanyCa } from '../support/company-ca.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { inWest } from '../support/lost-context.js';
import { followEndpoints, untilWriting } from '../support/moves.js';
import { automaticOperation, postOperation, runOperation, untilEnded } from '../support/operations.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { clusterManifest, eventually, TestHub } from '../support/test-hub.js';
import { etcdctlWith, readWrite, untilUser, userManifest } from '../support/users.js';

describeInAll(noKubernetes)('a cluster whose certificates cert-manager signs', () => {
  let hub: TestHub;
  let stops: (() => Promise<void>)[];

  beforeAll(async () => {
    [hub, stops] = await Promise.all([TestHub.start(), Promise.all([east, west].map(startCertManager))]);
    await hub.addContexts(east, west);
  });
  afterAll(() => Promise.all([hub.stop(), ...stops.map((stop) => stop())]));

  it(
    'waits for its issuer, and takes writes through a renewal, a change of CA and a move',
    { timeout: 900_000 },
    async (test) => {
      const namespace = await new Namespace(east).create();
      const there = await inWest(namespace, test).create();
      const [id, user] = [`${namespace.name}/db`, `${namespace.name}/app`];
      test.onTestFinished(() => hub.delete(id, 'Orphan').then(() => namespace.remove()));
      const root = await createCompanyCa();
      const [first, second] = [await createCompanyCa({ parent: root }), await createCompanyCa({ parent: root })];
      await hub.apply(
        clusterManifest(id, {
          provider: 'native',
          context: 'east',
          version: newestEtcd.version,
          expose: { type: 'NodePort' },
          tls: { issuerRef: { name: 'company' } },
          auth: { enabled: true },
          args: ['--bcrypt-cost=4'],
          maintenance: { certificates: { lifetime: '90s' } },
        }),
        userManifest(user, { cluster: 'db', ...readWrite('/app/'), login: 'Password', deliverTo: [{}] }),
      );
      await hub.until(id, 'Synced', {
        message: expect.stringContaining('Issuer company of context east does not exist'),
      });
      await applyIssuer(namespace, first, root);
      const created = await hub.until(id, 'Ready');
      await untilUser(hub, user);
      const waysOf = async ({ status }: EtcdCluster) => {
        const files = await (status.placement.context === 'west' ? there : namespace).secretValues('db-client-tls');
        return status.endpoints.map((endpoint) => ({ endpoint, files: { ...files, 'ca.crt': root.cert } }));
      };
      const client = followEndpoints(hub, id, await waysOf(created), waysOf, test);
      const expectServedBy = (ca: CompanyCa) =>
        eventually(async () => {
          const values = await namespace.secretValues('app-etcd');
          const certificate = new X509Certificate(values['tls.crt']!);
          expect([certificate.verify(new X509Certificate(ca.cert).publicKey), certificate.subject]).toEqual([
            true,
            'O=app',
          ]);
          expect(await etcdctlWith({ ...values, 'ca.crt': root.cert }, 'put', '/app/a', 'x')).toBe('OK');
          return certificate;
        }, 60_000);

      const [pods, { validTo }] = [await namespace.podIdentities(''), await expectServedBy(first)];
      await hub.patchSpec(id, { maintenance: null });
      await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(validTo) + 1000), 100_000);
      await expectServedBy(first);
      expect(await namespace.podIdentities('')).toEqual(pods);

      const between = await createCompanyCa({ parent: root });
      await applyIssuer(namespace, between, root);
      await runOperation(hub, id, { type: 'ReplaceMember', member: 'db-0' });
      await untilEnded(hub, await automaticOperation(hub, id, 'RotateCertificates'));
      await expectServedBy(between);

      await applyIssuer(namespace, second, root);
      await runOperation(hub, id, { type: 'RotateCertificates' });
      await expectServedBy(second);

      const move = { type: 'Move', context: 'west' };
      expect((await postOperation(hub, id, move)).body.detail).toContain(
        'Issuer company of context west does not exist',
      );
      await applyIssuer(there, first, root);
      await there.kubectl('wait', '--for=condition=Ready', 'issuer/company');
      expect((await runOperation(hub, id, move, 'Failed')).message).toContain('signs with another CA');
      await applyIssuer(there, second, root);
      await runOperation(hub, id, move);
      await expectServedBy(second);
      await untilWriting(client);
      expect(await client.stop()).toEqual(NOTHING_MISSED);
      expect([await namespace.names('certificaterequests'), (await there.secretValues('db-ca'))['tls.key']]).toEqual([
        [],
        '',
      ]);
    },
  );
});
