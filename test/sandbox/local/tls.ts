import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createAuthority } from '../certificates.js';

export interface ClientTls {
  ca: string;
  cert: string;
  key: string;
  caKey: string;
}

export interface TlsOptions {
  tls?: 'server' | 'mutual';
  /** The names in the server certificate, instead of localhost and 127.0.0.1. */
  serverNames?: string[];
  /** The CA is not a root. */
  issuingCa?: boolean;
}

export interface TlsSetup {
  client: ClientTls;
  etcdFlags: string[];
  etcdctlFlags: string[];
}

export async function setUpTls(folder: string, { tls: mode, serverNames, issuingCa }: TlsOptions): Promise<TlsSetup> {
  const authority = await createAuthority('local etcd CA', { isIssuing: issuingCa });
  const server = await authority.issue('server', serverNames ?? ['localhost', '127.0.0.1']);
  const client = await authority.issue('client');
  const save = async (name: string, pem: string) => {
    await writeFile(join(folder, name), pem, { mode: 0o600 });
    return join(folder, name);
  };
  const caPath = await save('ca.crt', authority.cert);
  return {
    client: { ca: authority.cert, caKey: authority.key, ...client },
    etcdFlags: [
      `--cert-file=${await save('server.crt', server.cert)}`,
      `--key-file=${await save('server.key', server.key)}`,
      ...(mode === 'mutual' ? ['--client-cert-auth', `--trusted-ca-file=${caPath}`] : []),
    ],
    etcdctlFlags: [
      `--cacert=${caPath}`,
      `--cert=${await save('client.crt', client.cert)}`,
      `--key=${await save('client.key', client.key)}`,
      // etcdctl dials 127.0.0.1 and has no flag for checking another name.
      ...(serverNames ? ['--insecure-skip-tls-verify'] : []),
    ],
  };
}
