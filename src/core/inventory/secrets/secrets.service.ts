import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { DataSource, type EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import type { ListQuery, Page } from '../../../api/listing.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { qualifiedName, type ObjectName, type Origin } from '../../../api/metadata.js';
import {
  decodeSecretData,
  secretDataOf,
  type Secret,
  type SecretData,
  type SecretManifest,
} from '../../../api/secret.js';
import { Refusal, refuse } from '../../../lib/errors.js';
import { changedPaths, mergePatch, sameJson } from '../../../lib/json.js';
import { batchLoader } from '../../../platform/database/batch-loader.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { Cipher } from '../../../platform/database/cipher.js';
import { nextResourceVersion } from '../../../platform/database/inventory.js';
import { mapPage, readPage } from '../../../platform/database/paging.js';
import { hydrateEntity, type Row } from '../../../platform/database/rows.js';
import { checkApiWrite, checkEditableByApi, notFound, type WriteMode } from '../editing.js';
import { presentMetadata } from '../stored-object.js';
import { checkKeyIsUnused, findKeyUse, withFormerKeys } from './encryption-keys.js';
import { secretUsers } from './secret-users.js';
import { SecretRecord } from './secret.entity.js';

const KIND = 'Secret';

function cipherContextOf(secret: ObjectName): string {
  return `secret ${qualifiedName(secret)}`;
}

function present(record: SecretRecord): Secret {
  const { type, immutable, keys } = record;
  return { apiVersion: 'v1', kind: KIND, metadata: presentMetadata(record), type, immutable, keys };
}

/** Methods that take a manager run inside `Inventory.change`. */
@Injectable()
export class SecretsService {
  readonly kind = KIND;
  private readonly findBatched = batchLoader((names: readonly ObjectName[]) => this.findEach(names));

  constructor(
    private readonly dataSource: DataSource,
    private readonly cipher: Cipher,
    private readonly changes: ChangeFeed,
  ) {}

  async list(namespace: string, query: ListQuery): Promise<Page<Secret>> {
    const rows = this.dataSource.manager.createQueryBuilder(SecretRecord, 'secret').where({ namespace });
    return mapPage(await readPage(rows, ['name'], query), present);
  }

  async get(name: ObjectName, manager = this.dataSource.manager): Promise<Secret> {
    return present(await this.require(manager, name));
  }

  has(manager: EntityManager, { namespace, name }: ObjectName): Promise<boolean> {
    return manager.existsBy(SecretRecord, { namespace, name });
  }

  /** The decoded values, for the hub's own use. */
  async readValues(name: ObjectName): Promise<Record<string, string> | undefined> {
    const record = await this.findBatched(name);
    return record ? decodeSecretData(this.dataOf(record)) : undefined;
  }

  async write(manager: EntityManager, manifest: SecretManifest, mode: WriteMode): Promise<WriteOutcome> {
    const stored = await this.find(manager, manifest.metadata);
    checkApiWrite(KIND, mode, manifest.metadata, stored);
    const data = this.dataFor(manifest, stored);
    if (stored?.immutable && (!manifest.immutable || !sameJson(data, this.dataOf(stored)))) {
      throw refuse('Invalid', [
        { path: 'immutable', message: 'The Secret is immutable. Delete it and apply it again.' },
      ]);
    }
    const { key } = stored ? this.dataOf(stored) : {};
    if (key && key !== data.key) await checkKeyIsUnused(manager, manifest.metadata);
    return this.store(manager, manifest, data, stored, 'api');
  }

  /** A patch applies to the stored values too, so that one key can be changed without sending the others. */
  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    const stored = await this.require(manager, name);
    checkEditableByApi(KIND, stored);
    const current = mergePatch(present(stored), { keys: null, data: this.dataOf(stored) });
    return this.write(manager, parseManifestOf('Secret', patch(current)), 'replace');
  }

  async delete(manager: EntityManager, name: ObjectName, force: boolean): Promise<Secret> {
    const stored = await this.require(manager, name);
    checkEditableByApi(KIND, stored);
    if (!force) await checkKeyIsUnused(manager, name);
    await this.remove(manager, stored);
    return present(stored);
  }

  /** Keeps a copy of a Secret of the hub cluster. The copy never replaces a Secret that was stored through the API. */
  async mirror(manager: EntityManager, manifest: SecretManifest): Promise<WriteOutcome> {
    const stored = await this.find(manager, manifest.metadata);
    const data = secretDataOf(manifest);
    if (stored?.origin !== 'api') return this.store(manager, manifest, data, stored, 'resource');
    if (!sameJson(data, this.dataOf(stored))) {
      const clash = `A different Secret ${qualifiedName(stored)} was stored through the HTTP API`;
      throw new Refusal('AlreadyExists', `${clash}. Delete that one, or rename this one.`);
    }
    return { action: 'unchanged', changes: [] };
  }

  /** A copy whose key is needed by backups stays, and passes to the API. */
  async dropMirror(manager: EntityManager, name: ObjectName): Promise<void> {
    const stored = await this.find(manager, name);
    if (stored?.origin !== 'resource') return;
    if ((await findKeyUse(manager, name)).backups === 0) return this.remove(manager, stored);
    await manager.update(SecretRecord, stored.uid, { origin: 'released' });
  }

  /** Deletes the copies that no object names, and hands to the API the copies that no custom resource names. */
  async pruneMirrors(manager: EntityManager, namespace: string): Promise<void> {
    const mirrors = await manager.findBy(SecretRecord, { namespace, origin: 'resource' });
    const namedBy = mirrors.length > 0 ? await secretUsers(manager, namespace) : undefined;
    for (const record of mirrors) {
      const origins = namedBy?.get(record.name);
      if (!origins) await this.remove(manager, record);
      else if (!origins.includes('resource')) await manager.update(SecretRecord, record.uid, { origin: 'released' });
    }
  }

  private find(manager: EntityManager, { namespace, name }: ObjectName): Promise<SecretRecord | null> {
    return manager.findOneBy(SecretRecord, { namespace, name });
  }

  private async findEach(names: readonly ObjectName[]): Promise<(SecretRecord | null)[]> {
    const rows = await this.dataSource.query<Row[]>(
      `SELECT * FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked (namespace, name, place)
       LEFT JOIN secrets USING (namespace, name) ORDER BY place`,
      [names.map(({ namespace }) => namespace), names.map(({ name }) => name)],
    );
    return rows.map((row) => (row.uid ? hydrateEntity(row, SecretRecord, this.dataSource) : null));
  }

  private async require(manager: EntityManager, name: ObjectName): Promise<SecretRecord> {
    const record = await this.find(manager, name);
    if (!record) throw notFound(KIND, name);
    return record;
  }

  private dataOf(record: SecretRecord): SecretData {
    return this.cipher.open(cipherContextOf(record), record.sealedData);
  }

  /** `get` returns keys and no values. Sending its result back must not empty the Secret. */
  private dataFor(manifest: SecretManifest, stored: SecretRecord | null): SecretData {
    if (!manifest.keys?.length || manifest.data || manifest.stringData) return secretDataOf(manifest);
    if (stored && sameJson(stored.keys, manifest.keys.toSorted())) return this.dataOf(stored);
    throw refuse('Invalid', [{ path: 'keys', message: 'Names keys without their values. Give data or stringData.' }]);
  }

  private async store(
    manager: EntityManager,
    { metadata, type, immutable }: SecretManifest,
    given: SecretData,
    stored: SecretRecord | null,
    origin: Origin,
  ): Promise<WriteOutcome> {
    const { namespace, name, labels, annotations } = metadata;
    const data = stored ? await withFormerKeys(manager, metadata, given, this.dataOf(stored)) : given;
    const before = stored && {
      metadata: { labels: stored.labels, annotations: stored.annotations },
      type: stored.type,
      immutable: stored.immutable,
      data: this.dataOf(stored),
    };
    const changes = before ? changedPaths(before, { metadata: { labels, annotations }, type, immutable, data }) : [];
    if (stored?.origin === origin && changes.length === 0) return { action: 'unchanged', changes };
    const content = {
      labels,
      annotations,
      type,
      immutable,
      origin,
      keys: Object.keys(data).sort(),
      sealedData: this.cipher.seal(cipherContextOf(metadata), data),
      resourceVersion: await nextResourceVersion(manager),
    };
    if (stored) await manager.update(SecretRecord, stored.uid, content);
    else await manager.insert(SecretRecord, { ...content, uid: randomUUID(), namespace, name, createdAt: new Date() });
    await this.changes.publish(manager, { topic: 'secret', namespace, name });
    return { action: stored ? 'configured' : 'created', changes };
  }

  private async remove(manager: EntityManager, { uid, namespace, name }: SecretRecord): Promise<void> {
    await manager.delete(SecretRecord, uid);
    await this.changes.publish(manager, { topic: 'secret', namespace, name });
  }
}
