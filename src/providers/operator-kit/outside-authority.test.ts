import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { expect, it } from 'vitest';
import { createCompanyCa, secretValuesOf } from '../../../test/support/company-ca.js';
import { intermediatesOf, signerInSecret } from './outside-authority.js';
import { issueCertificate } from './x509.js';

const root = await createCompanyCa();
const issuing = await createCompanyCa({ parent: root, pathLength: 0 });
const clean = secretValuesOf(issuing, root);
const read = (values?: Record<string, string>) => signerInSecret('Secret ca', values);

it.for([
  { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256', modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1) },
  { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384' },
  { name: 'ECDSA', namedCurve: 'P-521', hash: 'SHA-512' },
  { name: 'Ed25519' },
])('signs with a key of $name $namedCurve, so that OpenSSL finds the issuer', async (algorithm) => {
  const authority = await createCompanyCa({ parent: root, algorithm });
  const signer = read(secretValuesOf(authority, root));
  const leaf = new X509Certificate((await issueCertificate(signer, { commonName: 'app', hosts: [] })).cert);
  const issuer = new X509Certificate(authority.cert);
  expect([leaf.checkIssued(issuer), leaf.verify(issuer.publicKey)]).toEqual([true, true]);
  expect([signer.chain, intermediatesOf(signer)]).toEqual([[root.cert], authority.cert]);
});

const crlf = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

it.for(
  Object.entries({
    'the chain in tls.crt': { 'tls.crt': issuing.cert + root.cert, 'tls.key': issuing.key },
    'the root first': { 'tls.crt': root.cert + issuing.cert, 'tls.key': issuing.key },
    "kubeadm's keys": { 'ca.crt': issuing.cert + root.cert, 'ca.key': issuing.key },
    "Windows' line ends": { 'tls.crt': crlf(issuing.cert), 'tls.key': crlf(issuing.key), 'ca.crt': crlf(root.cert) },
    "openssl's text around it": { ...clean, 'tls.crt': `Bag Attributes\nsubject=CN = issuing\n${issuing.cert.trim()}` },
    'an unrelated CA beside it': { ...clean, 'ca.crt': (await createCompanyCa()).cert + root.cert },
  }),
)('reads a CA with %s', ([, values]) => {
  expect(read(values)).toEqual(read(clean));
});

const secretWith = async (options: object) => secretValuesOf(await createCompanyCa({ parent: root, ...options }), root);
const leaf = await issueCertificate(read(clean), { commonName: 'app', hosts: [] });
const encrypted = createPrivateKey(issuing.key).export({
  type: 'pkcs8',
  format: 'pem',
  cipher: 'aes-256-cbc',
  passphrase: 'a',
});

it.for([
  [/does not exist/, undefined],
  [/needs the CA's certificate/, { 'ca.crt': root.cert }],
  [/belongs to none/, { ...clean, 'tls.key': leaf.key }],
  [/has issued another CA/, { ...clean, 'tls.key': root.key }],
  [/not that of a CA/, { 'tls.crt': leaf.cert, 'tls.key': leaf.key }],
  [/passphrase/, { ...clean, 'tls.key': encrypted.toString() }],
  [/damaged/, { ...clean, 'tls.crt': issuing.cert.replace(/\n.*\n/, '\n') }],
  [/expired/, await secretWith({ notAfter: new Date(Date.now() - 1000) })],
  [
    /name constraints/,
    await secretWith({
      extensions: [new x509.Extension('2.5.29.30', false, Buffer.from('3008a00630048202636f', 'hex'))],
    }),
  ],
  [
    /both servers and clients/,
    await secretWith({ extensions: [new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth])] }),
  ],
] as const)('refuses with %s', ([message, values]) => {
  expect(() => read(values)).toThrow(message);
});
