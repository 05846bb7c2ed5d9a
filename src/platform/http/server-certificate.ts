import { readFile } from 'node:fs/promises';
import type { Server } from 'node:https';
import { createSecureContext } from 'node:tls';
import { messageOf, StartupError } from '../../lib/errors.js';
import type { Log } from '../config/log.js';
import type { Settings } from '../config/settings.js';

type Files = Pick<Settings, 'tlsCertFile' | 'tlsKeyFile'>;

export interface ServerCertificate {
  cert: Buffer;
  key: Buffer;
}

const REREAD_MS = 5000;

/** Returns `undefined` for a hub that serves plain HTTP. */
export async function readServerCertificate(files: Files): Promise<ServerCertificate | undefined> {
  const { tlsCertFile, tlsKeyFile } = files;
  if (!tlsCertFile || !tlsKeyFile) return undefined;
  try {
    const pair = { cert: await readFile(tlsCertFile), key: await readFile(tlsKeyFile) };
    createSecureContext(pair);
    return pair;
  } catch (error) {
    const rule = 'ETCDHUB_TLS_CERT_FILE and ETCDHUB_TLS_KEY_FILE must name a certificate and its key, in PEM';
    throw new StartupError(`${rule}: ${messageOf(error)}`);
  }
}

/** Reloads the certificate when it changes. A mismatched pair, as in mid-renewal, leaves the old one in use. */
export function followRenewals(server: Server, files: Files, first: ServerCertificate, log: Log): void {
  let [inUse, reported] = [first, ''];
  const reread = async (): Promise<void> => {
    const found = await readServerCertificate(files);
    reported = '';
    if (!found || found.cert.equals(inUse.cert)) return;
    server.setSecureContext((inUse = found));
    log.info('Serving a renewed certificate');
  };
  const report = (error: unknown): void => {
    if (messageOf(error) !== reported) log.warn((reported = messageOf(error)));
  };
  const timer = setInterval(() => void reread().catch(report), REREAD_MS).unref();
  server.once('close', () => clearInterval(timer));
}
