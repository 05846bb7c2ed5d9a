import { Inject, Injectable } from '@nestjs/common';
import { join } from 'node:path';
import type { StoreAccess } from '../../api/destination.js';
import { qualifiedName, type ObjectName } from '../../api/metadata.js';
import { parseObjectUrl } from '../../api/object-url.js';
import { decodeSecretData, type SecretData } from '../../api/secret.js';
import { azureCredentialsFrom } from '../../clients/storage/azure-credentials.js';
import { bucketCredentialsFrom } from '../../clients/storage/bucket-credentials.js';
import { FileStore } from '../../clients/storage/file-store.js';
import type { ObjectStore } from '../../clients/storage/object-store.js';
import { FORMER_KEY, SecretsService } from '../../core/inventory/secrets/secrets.service.js';
import { AddressPolicy } from '../../lib/address-policy.js';
import { Failure } from '../../lib/errors.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import type { BackupRecord } from './backup.entity.js';
import { StoredSnapshot } from './stored-snapshot.js';

/** Where an object or a key prefix is, and how a namespace reaches it. */
export interface StoreLocation {
  namespace: string;
  url: string;
  access: StoreAccess & { skipHashCheck?: boolean };
  /** All namespaces share the backup folder. If set, only files whose record names the namespace can be read. */
  ownFilesOnly?: boolean;
}

export const SECRET_MISSING = 'SecretMissing';

export function storeLocationOf({ namespace, secretNamespace, objectUrl, spec, work }: BackupRecord): StoreLocation {
  // A backup that this hub did not take has its URL from a status, which anyone can write.
  return {
    namespace: secretNamespace ?? namespace,
    url: objectUrl,
    access: spec.destination,
    ownFilesOnly: !work.committed && !secretNamespace,
  };
}

/** Opens object stores with the credentials of a namespace. The credentials never leave the hub. */
@Injectable()
export class ObjectStoreOpener {
  private readonly folder: string;

  constructor(
    private readonly secrets: SecretsService,
    private readonly addresses: AddressPolicy,
    @Inject(SETTINGS) { backupDir, dataDir }: Settings,
  ) {
    this.folder = backupDir ?? join(dataDir, 'backups');
  }

  async use<T>(place: StoreLocation, signal: AbortSignal, work: (object: StoredSnapshot) => Promise<T>): Promise<T> {
    const store = await this.open(place);
    try {
      const owner = place.ownFilesOnly && store instanceof FileStore ? place.namespace : undefined;
      return await work(
        new StoredSnapshot(store, place.url, () => this.encryptionKeys(place), signal, {
          owner,
          takesUnhashed: place.access.skipHashCheck,
        }),
      );
    } finally {
      store.close();
    }
  }

  private async open({ namespace, url, access }: StoreLocation): Promise<ObjectStore> {
    const location = parseObjectUrl(url);
    if (location.scheme === 'file') return new FileStore(this.folder);
    const secret = access.secretRef && { namespace, name: access.secretRef.name };
    const [source, values] = secret ? [`Secret ${qualifiedName(secret)}`, await this.dataOf(secret)] : [''];
    // The SDKs are large, and many hubs never need them.
    if (location.scheme === 'azblob') {
      const { AzureStore } = await import('../../clients/storage/azure-store.js');
      return AzureStore.open(location, access, values && azureCredentialsFrom(source, values), this.addresses);
    }
    const { BucketStore } = await import('../../clients/storage/bucket-store.js');
    return BucketStore.open(location, access, values && bucketCredentialsFrom(source, values), this.addresses);
  }

  private async encryptionKeys({ namespace, access: { encryption } }: StoreLocation): Promise<string[]> {
    if (!encryption) return [];
    const secret = { namespace, name: encryption.secretRef.name };
    const values = decodeSecretData(await this.dataOf(secret));
    const current = values.key?.trim();
    if (!current) throw new Failure('BadEncryptionKey', `Secret ${qualifiedName(secret)} needs a value named "key".`);
    const former = Object.entries(values).flatMap(([name, text]) => (name.startsWith(FORMER_KEY) ? text.trim() : []));
    // age-keygen writes comments above the identity.
    return [current, ...former].map((text) => /^AGE-SECRET-KEY-\S+/m.exec(text)?.[0] ?? text);
  }

  private async dataOf(secret: ObjectName): Promise<SecretData> {
    const values = await this.secrets.readData(secret);
    if (!values) throw new Failure(SECRET_MISSING, `There is no Secret ${qualifiedName(secret)}. Apply it.`);
    return values;
  }
}
