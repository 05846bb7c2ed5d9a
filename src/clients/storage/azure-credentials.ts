import type { SecretData } from '../../api/secret.js';
import { Failure } from '../../lib/errors.js';
import { readSecretValue } from './bucket-credentials.js';

export interface AzureCredentials {
  account?: string;
  key?: string;
  sasToken?: string;
  endpoint?: string;
}

/** By the value of `cloud` in the Secrets of CoreOS's operator. */
const SUFFIXES: Record<string, string> = {
  AZURECHINACLOUD: 'core.chinacloudapi.cn',
  AZUREUSGOVERNMENTCLOUD: 'core.usgovcloudapi.net',
};

/** Reads the names that Azure's CLI uses, and those of CoreOS's operator. */
export function azureCredentialsFrom(source: string, values: SecretData): AzureCredentials {
  const valueOf = (...names: string[]): string | undefined =>
    names.map((name) => readSecretValue(source, values, name, String)?.trim()).find(Boolean);
  const pairs = (valueOf('AZURE_STORAGE_CONNECTION_STRING') ?? '').split(';').map((pair) => pair.trim().split(/=(.*)/));
  const parts = Object.fromEntries(pairs) as Record<string, string | undefined>;
  const account = valueOf('AZURE_STORAGE_ACCOUNT', 'storage-account') ?? parts.AccountName;
  const key = valueOf('AZURE_STORAGE_KEY', 'storage-key') ?? parts.AccountKey;
  const sasToken = (valueOf('AZURE_STORAGE_SAS_TOKEN') ?? parts.SharedAccessSignature)?.replace(/^\?/, '');
  if (account && !/^[a-z0-9]{3,24}$/.test(account))
    throw new Failure(
      'BadCredentials',
      `The storage account in ${source} must be 3 to 24 lower-case letters and digits.`,
    );
  if (!(account && key) && !sasToken) {
    const needed =
      'AZURE_STORAGE_ACCOUNT with AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN, or AZURE_STORAGE_CONNECTION_STRING';
    throw new Failure('BadCredentials', `${source} needs ${needed}.`);
  }
  const suffix = parts.EndpointSuffix ?? SUFFIXES[valueOf('cloud')?.toUpperCase() ?? ''] ?? 'core.windows.net';
  return { account, key, sasToken, endpoint: parts.BlobEndpoint ?? (account && `https://${account}.blob.${suffix}`) };
}
