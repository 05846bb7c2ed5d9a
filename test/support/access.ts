import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, type JWTPayload } from 'jose';
import supertest from 'supertest';
import { unique, type TestHub } from './test-hub.js';

export type Method = Parameters<TestHub['request']>[0];

/** A client for the API, with one token. */
export function clientWith(hub: TestHub, token: string) {
  return (method: Method, path: string, body?: object | string) =>
    supertest(hub.process.url)[method](`/api/v1${path}`).auth(token, { type: 'bearer' }).send(body);
}

export async function makeToken(hub: TestHub, grant: object): Promise<{ name: string; token: string }> {
  return hub.ok('post', '/tokens', { name: unique('token'), ...grant });
}

/** Collects the text of an event stream. */
export async function openWatch(hub: TestHub, token: string) {
  const closing = new AbortController();
  const options = { headers: { authorization: `Bearer ${token}` }, signal: closing.signal };
  const { body } = await fetch(`${hub.process.url}/api/v1/watch`, options);
  const watch = { text: '', hasEnded: false, close: () => closing.abort() };
  const read = async () => {
    for await (const chunk of body!) watch.text += Buffer.from(chunk).toString();
    watch.hasEnded = true;
  };
  read().catch(() => undefined);
  return watch;
}

/** A stand-in for an OpenID Connect provider: its discovery document, its keys, and tokens signed with them. */
export async function startIssuerStandIn() {
  const newKey = async () => ({ kid: unique('key'), ...(await generateKeyPair('RS256')) });
  const issuer = {
    url: '',
    isDown: false,
    key: await newKey(),
    newKey,
    sign: (claims: JWTPayload, key?: Awaited<ReturnType<typeof newKey>>): Promise<string> =>
      new SignJWT({ iss: issuer.url, aud: 'etcdhub', sub: 'user-1', exp: Date.now() / 1000 + 600, ...claims })
        .setProtectedHeader({ alg: 'RS256', kid: (key ?? issuer.key).kid })
        .sign((key ?? issuer.key).privateKey),
    stop: () => void server.close(),
  };
  const answer = async (path?: string) =>
    path === '/keys'
      ? { keys: [{ kid: issuer.key.kid, ...(await exportJWK(issuer.key.publicKey)) }] }
      : { issuer: issuer.url, jwks_uri: `${issuer.url}/keys` };
  const server = createServer(({ url }, response) => {
    void answer(url).then((body) => response.writeHead(issuer.isDown ? 502 : 200).end(JSON.stringify(body)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  issuer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return issuer;
}
