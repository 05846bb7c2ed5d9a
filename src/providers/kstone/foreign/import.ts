import { z } from 'zod';
import { parseAddress } from '../../../lib/address.js';
import { invalid } from '../../../lib/errors.js';
import { quote } from '../../../lib/words.js';
import type { Translator } from '../../operator-kit/translator.js';

const IMPORTED_ADDR = 'metadata.annotations.importedAddr';
const EXT_CLIENT_URL = 'metadata.annotations.extClientURL';
const CERT_NAME = 'metadata.annotations.certName';

/** On an import, these kstone fields are only notes. In the hub's spec they would read as promises. */
const NOTES = [
  'size',
  'version',
  'diskSize',
  'diskType',
  'totalCpu',
  'totalMem',
  'resources',
  'affinity',
  'authConfig',
];

const recordedMembers = z.array(z.object({ extensionClientUrl: z.string().optional() }));

export function commaList(text: string | undefined): string[] {
  return text?.split(',').flatMap((item) => item.trim() || []) ?? [];
}

function secretNameOf(translator: Translator): string | undefined {
  const certName = translator.read(CERT_NAME, z.string().trim());
  if (!certName?.includes('/')) return certName;
  const own = translator.read('metadata.namespace', z.string().max(63)) ?? 'default';
  if (certName.startsWith(`${own}/`)) return certName.slice(own.length + 1);
  throw invalid(
    CERT_NAME,
    `Names a Secret outside the cluster's namespace, ${own}. Copy the Secret there, and name the copy.`,
  );
}

function addressMapOf(translator: Translator): Record<string, string> {
  const pairs = commaList(translator.read(EXT_CLIENT_URL, z.string())).map((pair): [string, string] => {
    const [advertised = '', reachable = '', ...more] = pair.split('->').map((side) => side.trim());
    if (parseAddress(advertised) && parseAddress(reachable) && more.length === 0) return [advertised, reachable];
    throw invalid(EXT_CLIENT_URL, `${quote(pair)} is not a pair. Write host:port->host:port, without schemes.`);
  });
  return Object.fromEntries(pairs);
}

/** kstone takes an address without a scheme, and uses TLS if its Secret holds certificates. */
function endpointsOf(translator: Translator, hasSecret: boolean): string[] {
  const recorded = translator.read('status.members', recordedMembers) ?? [];
  const recordedUrls = recorded.flatMap(({ extensionClientUrl }) => extensionClientUrl || []);
  const given = commaList(translator.read(IMPORTED_ADDR, z.string()));
  const addresses = given.length > 0 ? given : recordedUrls;
  if (addresses.length === 0)
    throw invalid(IMPORTED_ADDR, 'Is required for an import, as in https://etcd.example:2379.');

  const stated = translator.read('metadata.annotations.scheme', z.enum(['http', 'https']));
  const scheme = stated ?? (hasSecret ? 'https' : 'http');
  if (!stated && hasSecret && !addresses.every((address) => /^https?:/.test(address))) {
    translator.warn(
      IMPORTED_ADDR,
      'Has no scheme. https is assumed, since certName is set: write http:// if it is not.',
    );
  }
  return addresses.map((address) => {
    const [, own = scheme, authority = ''] = /^(?:(https?)?:\/\/)?(.*?)\/?$/s.exec(address) ?? [];
    return `${own}://${authority}${/:\d+$/.test(authority) ? '' : ':2379'}`;
  });
}

/** The part of a kstone EtcdCluster that `clusterType: imported` gives meaning to. */
export function translateImport(translator: Translator): void {
  translator.set('spec.provider', 'imported');
  const secretName = secretNameOf(translator);
  const endpoints = endpointsOf(translator, secretName !== undefined);
  translator.set('spec.connection.endpoints', endpoints, IMPORTED_ADDR);
  translator.set('spec.connection.addressMap', addressMapOf(translator), EXT_CLIENT_URL);
  translator.set('spec.connection.secretRef.name', secretName, CERT_NAME);
  if (endpoints.some((endpoint) => endpoint.startsWith('https:'))) {
    translator.warn(
      IMPORTED_ADDR,
      "kstone does not verify the members' certificates, and the hub does. If they do not carry the members' " +
        'advertised hosts, give a name that they carry in the annotation etcdhub.dev/server-name.',
    );
  }
  for (const field of NOTES) translator.drop(`spec.${field}`);
}
