import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { createAuthority } from '../sandbox/certificates.js';
import { clientWith, makeToken, openWatch, startIssuerStandIn, type Method } from '../support/access.js';
import { runCommand } from '../support/hub-process.js';
import { closedPort } from '../support/relay.js';
import { clusterManifest, eventually, query, secretManifest, TestHub, TOKEN, unique } from '../support/test-hub.js';

let hub: TestHub;
let issuer: Awaited<ReturnType<typeof startIssuerStandIn>>;
const METRICS_TOKEN = 'a-token-for-prometheus';

const importOf = async (id: string) =>
  clusterManifest(id, { provider: 'imported', connection: { endpoints: [`http://127.0.0.1:${await closedPort()}`] } });
const auditOf = async (filter: string) => (await hub.ok('get', `/audit?${filter}`)).items;

beforeAll(async () => {
  issuer = await startIssuerStandIn();
  issuer.isDown = true;
  const env = {
    ETCDHUB_METRICS_TOKEN: METRICS_TOKEN,
    ETCDHUB_TRUSTED_PROXIES: '127.0.0.1',
    ETCDHUB_OIDC_ISSUER: issuer.url,
    ETCDHUB_OIDC_AUDIENCE: 'etcdhub',
    ETCDHUB_OIDC_ROLES: `[{group: staff, role: viewer}, {group: "cn=shop,ou=teams", role: operator, namespaces: [shop]}]`,
  };
  hub = await TestHub.start({ env });
});
afterAll(() => hub.stop().finally(issuer.stop));

describe('every route', () => {
  const GRANTS = {
    viewer: { role: 'viewer' },
    operator: { role: 'operator' },
    admin: { role: 'admin' },
    'viewer with keys': { role: 'viewer', readKeys: true },
    'viewer here': { role: 'viewer', namespaces: ['here'] },
    'operator here': { role: 'operator', namespaces: ['here'] },
    'operator here with keys': { role: 'operator', namespaces: ['here'], readKeys: true },
    'admin here': { role: 'admin', namespaces: ['here'] },
    'admin elsewhere with keys': { role: 'admin', namespaces: ['elsewhere'], readKeys: true },
  };
  const those = (pattern: RegExp) => Object.keys(GRANTS).filter((name) => pattern.test(name));
  const [anyRole, viewersHere] = [those(/./), those(/^(?!.*elsewhere)/)];
  const [fleetViewers, operatorsHere] = [those(/^(?!.*here)/), those(/^(operator|admin)(?! elsewhere)/)];
  const KINDS = '(clusters|clustersets|backups|backupschedules|backuppolicies|restores|users|secrets)';
  const ONE = `/namespaces/{namespace}/${KINDS}/{name}`;

  /** Who gets past the guard. A route that fits no line fails the test. */
  const POLICY: [route: string, allowed: string[]][] = [
    ['get /(healthz|readyz)', [...anyRole, 'no role', 'scraper', 'nobody']],
    ['get /(whoami|hub)', [...anyRole, 'no role', 'scraper']],
    ['get /(metrics|prometheus/targets)', [...fleetViewers, 'scraper']],
    [`get ${ONE}/members/{member}/metrics`, [...viewersHere, 'scraper']],
    ['get /replicas', fleetViewers],
    ['get /(fleet|readings)', anyRole],
    [`get /(${KINDS}|events|inspections|operations|operations/{id}|watch|providers|contexts|contexts/{name})`, anyRole],
    ['post /(apply|operations/{id}/(cancel|resume))', those(/^(operator|admin)/)],
    ['(get|post|delete) /(audit|tokens|tokens/{name})', those(/^admin/)],
    ['((put|delete) /contexts/{name}|post /contexts/{name}/check)', ['admin']],
    ['(get|post) /unconfirmed(/confirm)?', ['admin']],
    ['(get|post) /contexts/{name}/evacuation(/cancel)?', ['admin']],
    ['get /contexts/{name}/discovery', ['operator', 'admin']],
    [
      `get ${ONE}/(keys|changes|deletions|snapshot|credentials|connect)`,
      ['viewer with keys', 'operator here with keys'],
    ],
    ['get /namespaces/{namespace}/storedbackups', operatorsHere],
    ['get /namespaces/{namespace}/storedbackups/snapshot', ['operator here with keys']],
    [
      `get /namespaces/{namespace}/${KINDS}(/{name}(/(events|inspections|history|activity|objects|operations))?)?`,
      viewersHere,
    ],
    [
      `(post|put|patch|delete) /namespaces/{namespace}/${KINDS}(/{name}(/(operations|confirm|verify|accept|rotate))?)?`,
      operatorsHere,
    ],
  ];

  it('is open to exactly the roles that the policy names, and audits each change and each read of keys', async () => {
    const tokens: Record<string, string> = { nobody: '', scraper: METRICS_TOKEN };
    for (const [name, grant] of Object.entries(GRANTS)) tokens[name] = (await makeToken(hub, grant)).token;
    const whileDown = await clientWith(hub, await issuer.sign({}))('get', '/whoami').expect(503);
    expect(whileDown.body.code).toBe('IssuerUnavailable');
    issuer.isDown = false;
    tokens['no role'] = await issuer.sign({ groups: ['strangers'] });
    await eventually(() => clientWith(hub, tokens['no role']!)('get', '/whoami').expect(200));

    const { paths } = (await supertest(hub.process.url).get('/api/openapi.json')).body;
    const routes = Object.entries<object>(paths).flatMap(([path, item]) =>
      Object.keys(item).flatMap((method) => (method === 'parameters' ? [] : [{ method, path }])),
    );
    expect(routes.length).toBeGreaterThan(70);
    const entries = async () =>
      (
        await query<{ n: number }>(hub.databaseUrl, "SELECT count(*)::int AS n FROM audit WHERE outcome <> 'Forbidden'")
      )[0]!.n;
    for (const { method, path } of routes) {
      const route = `${method} ${path.replace('/api/v1', '')}`;
      const [, expected] = POLICY.find(([pattern]) => new RegExp(`^${pattern}$`).test(route)) ?? [];
      const url = hub.process.url + path.replace('{namespace}', 'here').replace(/\{\w+\}/g, 'absent');
      const [allowed, before] = [[] as string[], await entries()];
      for (const [name, token] of Object.entries(tokens)) {
        const headers = token ? { authorization: `Bearer ${token}` } : undefined;
        const { status, body } = await fetch(url, { method: method.toUpperCase(), headers });
        await body?.cancel();
        expect(status, `${route} as ${name}`).toBeLessThan(500);
        if (status !== (token ? 403 : 401)) allowed.push(name);
      }
      expect(allowed.sort(), route).toEqual(expected?.toSorted());
      // A manifest is audited when it is stored, and these requests have none.
      const writesManifest = new RegExp(`^(post|put|patch) /(apply|namespaces/{namespace}/${KINDS}(/{name})?)$`).test(
        route,
      );
      const isAudited =
        (method !== 'get' && !writesManifest) || /\/(keys|changes|deletions|snapshot|credentials|connect)$/.test(path);
      expect((await entries()) - before, route).toBe(isAudited ? allowed.length : 0);
    }
  });
});

describe('tokens', () => {
  it('are made, shown once, stored as a hash, and end with their streams when revoked', async () => {
    const made = await hub.cli(['token', 'create', 'shop-ci', '--role', 'operator', '-n', 'shop']);
    const token = made.stdout.trim();
    expect(token).toMatch(/^etcdhub_[-\w]{43}$/);
    const asToken = (...args: string[]) =>
      runCommand(args, { env: { ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: token } });
    expect((await asToken('whoami')).stdout).toMatch(/^token:shop-ci, until .*operator +shop +no/s);
    expect(await asToken('token', 'list')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('the role admin'),
    });
    const listed = (await hub.cli(['token', 'list'])).stdout;
    expect(listed).toMatch(/shop-ci +operator +shop +no .* ago +admin-token/);
    const stored = JSON.stringify(
      await query(hub.databaseUrl, 'SELECT tokens::text FROM tokens UNION SELECT audit::text FROM audit'),
    );
    expect(listed + stored + hub.process.output()).not.toContain(token.slice(8));
    await hub.request('post', '/tokens', { name: 'shop-ci', role: 'viewer' }).expect(409);

    const watch = await openWatch(hub, token);
    expect((await hub.cli(['token', 'revoke', 'shop-ci', '--yes'])).code).toBe(0);
    await clientWith(hub, token)('get', '/clusters').expect(401);
    await expect.poll(() => watch.hasEnded).toBe(true);
  });

  it('expire', async () => {
    const asToken = clientWith(hub, (await makeToken(hub, { role: 'viewer', expiresIn: '1h' })).token);
    const { name } = (await asToken('get', '/whoami').expect(200)).body;
    await query(hub.databaseUrl, `UPDATE tokens SET expires_at = now() WHERE 'token:' || name = '${name}'`);
    expect((await asToken('get', '/clusters').expect(401)).body.detail).toContain('expired at');
  });

  it("can be made by a namespace's admin only with what it has itself", async () => {
    const [own, wider] = [
      await makeToken(hub, { role: 'admin', namespaces: ['team'] }),
      await makeToken(hub, { role: 'viewer', namespaces: ['team', 'other'] }),
    ];
    const asAdmin = clientWith(hub, own.token);
    for (const more of [{ namespaces: undefined }, { namespaces: ['team', 'other'] }, { readKeys: true }])
      await asAdmin('post', '/tokens', { name: 'more', role: 'viewer', namespaces: ['team'], ...more }).expect(403);
    await asAdmin('post', '/tokens', { name: 'less', role: 'operator', namespaces: ['team'] }).expect(201);
    expect((await asAdmin('get', '/tokens')).body.items.map(({ name }: { name: string }) => name)).toEqual([
      'less',
      own.name,
    ]);
    await asAdmin('delete', `/tokens/${wider.name}`).expect(404);
  });

  it('that fail too often hold up their own address, but not what has worked from there', async () => {
    const from = (address: string, token: string, method: Method = 'get') =>
      clientWith(hub, token)(method, method === 'get' ? '/whoami' : '/apply').set('x-forwarded-for', address);
    await from('192.0.2.7', TOKEN).expect(200);
    for (let failures = 0; failures < 30; failures += 1)
      await from('192.0.2.7', `wrong-${failures}`, failures % 2 ? 'get' : 'post').expect(401);
    const refused = await from('192.0.2.7', METRICS_TOKEN).expect(429);
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);
    await from('192.0.2.7', TOKEN).expect(200);
    await from('192.0.2.8', METRICS_TOKEN).expect(200);

    const burst = await Promise.all(Array.from({ length: 100 }, (_, guess) => from('192.0.2.9', `etcdhub_${guess}`)));
    expect(burst.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
      ...Array(30).fill(401),
      ...Array(70).fill(429),
    ]);
  });
});

describe('OIDC, with a stand-in for the provider', () => {
  beforeAll(() => void (issuer.isDown = false));

  it("gives each of a user's groups its role", async () => {
    const asUser = clientWith(
      hub,
      await issuer.sign({ email: 'user@example.com', groups: ['staff', 'cn=shop,ou=teams'] }),
    );
    await eventually(() => asUser('get', '/namespaces/carts/clusters').expect(200));
    await asUser('post', '/apply', secretManifest('shop/by-oidc', { a: 'b' })).expect(200);
    await asUser('post', '/apply', secretManifest('carts/by-oidc', { a: 'b' })).expect(403);
    expect(await auditOf('name=by-oidc')).toMatchObject([{ actor: 'oidc:user@example.com', namespace: 'shop' }]);
    const unproven = await issuer.sign({ email: 'boss@example.com', email_verified: false });
    expect((await clientWith(hub, unproven)('get', '/whoami')).body.name).toBe('oidc:user-1');
  });

  it('says why a token has no groups', async () => {
    const refusalOf = async (claims: object) =>
      (await clientWith(hub, await issuer.sign({ ...claims }))('get', '/namespaces/shop/clusters').expect(403)).body
        .detail;
    expect(await refusalOf({ _claim_names: { groups: 'src1' } })).toContain('too many groups');
    expect(await refusalOf({})).toContain('no usable claim "groups"');
    expect(await refusalOf({ groups: [] })).toContain('Ask an admin');
  });

  it('refuses a token that is for another audience or issuer, has expired, or is not signed by the provider', async () => {
    const good = await issuer.sign({ groups: ['staff'] });
    const forged = { ...(await issuer.newKey()), kid: issuer.key.kid };
    const tokens = await Promise.all([
      ...[{ aud: 'other' }, { iss: 'https://other.example' }, { exp: 1 }, { exp: undefined }].map((claims) =>
        issuer.sign(claims),
      ),
      issuer.sign({}, forged),
    ]);
    const unsigned = `${Buffer.from('{"alg":"none"}').toString('base64url')}.${good.split('.')[1]}.`;
    for (const token of [...tokens, unsigned, 'a.b.c']) await clientWith(hub, token)('get', '/whoami').expect(401);
  });

  it("follows the provider's new key", async () => {
    issuer.key = await issuer.newKey();
    const token = await issuer.sign({ groups: 'staff' });
    let tries = 0;
    await eventually(() =>
      clientWith(hub, token)('get', '/clusters')
        .set('x-forwarded-for', `192.0.2.${100 + ((tries += 1) % 100)}`)
        .expect(200),
    );
  });
});

describe('the audit log', () => {
  it('says who changed which fields and who was refused, with no value and no dry run', async () => {
    const { name, token } = await makeToken(hub, { role: 'operator', namespaces: ['books'] });
    const asToken = clientWith(hub, token);
    const manifests = [await importOf('books/db'), secretManifest('books/login', { password: 'first-password' })];
    await asToken('post', '/apply?dryRun=true', manifests).expect(200);
    await asToken('post', '/apply', [...manifests, { kind: 'Nonsense' }]).expect(422);
    for (let times = 0; times < 2; times += 1) await asToken('post', '/apply', manifests).expect(200);
    await asToken('patch', '/namespaces/books/secrets/login', { stringData: { password: 'second-password' } }).expect(
      200,
    );
    await asToken('get', '/namespaces/books/clusters/db/keys').expect(403);
    await asToken('delete', '/namespaces/books/clusters/db?dryRun=true').expect(202);
    await asToken('delete', '/namespaces/books/clusters/db').expect(202);

    const entries = await auditOf(`actor=token:${name}`);
    expect(entries).toMatchObject([
      { action: 'create', kind: 'EtcdCluster', namespace: 'books', name: 'db', address: '127.0.0.1' },
      { action: 'create', kind: 'Secret', outcome: 'Succeeded' },
      { action: 'update', name: 'login', detail: 'data.password' },
      { outcome: 'Forbidden', detail: expect.stringContaining('/keys') },
      { action: 'delete', name: 'db', outcome: 'Succeeded' },
    ]);
    expect(JSON.stringify(entries)).not.toContain('-password');
    const ofAdmin = await clientWith(hub, (await makeToken(hub, { role: 'admin', namespaces: ['books'] })).token)(
      'get',
      '/audit',
    );
    expect(ofAdmin.body.items.filter(({ kind }: { kind?: string }) => kind !== 'Token')).toEqual(entries);
    expect((await hub.cli(['audit', '-n', 'books'])).stdout).toMatch(
      / update +Secret books\/login +Succeeded +data.password/,
    );
  });
});

describe('HTTPS', () => {
  it('is served, with a renewed certificate taken up by itself', async () => {
    const [certFile, keyFile] = ['crt', 'key'].map((type) => join(inject('scratchFolder'), unique(type))) as [
      string,
      string,
    ];
    const issue = async () => {
      const authority = await createAuthority('a CA');
      const { cert, key } = await authority.issue('hub', ['127.0.0.1']);
      await Promise.all([writeFile(certFile, cert), writeFile(keyFile, key)]);
      return authority.cert;
    };
    const first = await issue();
    const secure = await TestHub.start({ env: { ETCDHUB_TLS_CERT_FILE: certFile, ETCDHUB_TLS_KEY_FILE: keyFile } });
    onTestFinished(() => secure.stop().then(() => undefined));
    await secure.request('get', '/clusters').ca(first).expect(200);
    const second = await issue();
    await eventually(() => secure.request('get', '/clusters').ca(second).expect(200));
  });
});
