import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { HUB_LOGIN_SUFFIX } from '../../../api/cluster.js';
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
import { invalid, Refusal } from '../../../lib/errors.js';
import { changedPaths, mergePatch, sameJson } from '../../../lib/json.js';
import { count } from '../../../lib/words.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { Cipher } from '../../../platform/database/cipher.js';
import { nextResourceVersion } from '../../../platform/database/inventory.js';
import { mapPage } from '../../../platform/database/paging.js';
import { BackupNeeds } from '../backup-needs.js';
import { checkApiWrite, checkEditableByApi, notFound, type WriteMode } from '../editing.js';
import { presentMetadata } from '../stored-object.js';
import { SecretRecord } from './secret.entity.js';
import { SecretStore } from './secret.store.js';

const KIND = 'Secret';

/** The prefix under which a former `key` is kept. The time of its replacement follows, in milliseconds. */
export const FORMER_KEY = 'key.until.';

function cipherContextOf(secret: ObjectName): string {
  return `secret ${qualifiedName(secret)}`;
}

/** Once its cluster is deleted, nobody else knows a password that the hub has made. */
function checkIsNoHubLogin(secret: ObjectName): void {
  if (!secret.name.endsWith(HUB_LOGIN_SUFFIX)) return;
  const cause = `Secret ${qualifiedName(secret)} may have the only password to its cluster's backups and retained volumes.`;
  throw new Refusal('SecretInUse', `${cause} To lose it all the same, delete the Secret with force.`);
}

function present(record: SecretRecord): Secret {
  const { type, immutable, keys } = record;
  return { apiVersion: 'v1', kind: KIND, metadata: presentMetadata(record), type, immutable, keys };
}

/** Methods that take a manager run inside `Inventory.change`. */
@Injectable()
export class SecretsService {
  readonly kind = KIND;

  constructor(
    private readonly secrets: SecretStore,
    private readonly backups: BackupNeeds,
    private readonly cipher: Cipher,
    private readonly changes: ChangeFeed,
  ) {}

  async list(namespace: string, query: ListQuery): Promise<Page<Secret>> {
    return mapPage(await this.secrets.page(namespace, query), present);
  }

  async get(name: ObjectName, manager?: EntityManager): Promise<Secret> {
    return present(await this.require(name, manager));
  }

  has(manager: EntityManager, { namespace, name }: ObjectName): Promise<boolean> {
    return manager.existsBy(SecretRecord, { namespace, name });
  }

  /** The decoded values, for the hub's own use. */
  async readValues(name: ObjectName, manager?: EntityManager): Promise<Record<string, string> | undefined> {
    const data = await this.readData(name, manager);
    return data && decodeSecretData(data);
  }

  async readData(name: ObjectName, manager?: EntityManager): Promise<SecretData | undefined> {
    const record = await (manager ? this.secrets.find(name, manager) : this.secrets.findBatched(name));
    return record ? this.dataOf(record) : undefined;
  }

  async write(manager: EntityManager, manifest: SecretManifest, mode: WriteMode): Promise<WriteOutcome> {
    const stored = await this.secrets.find(manifest.metadata, manager);
    checkApiWrite(KIND, mode, manifest.metadata, stored);
    const data = this.dataFor(manifest, stored);
    if (stored?.immutable && (!manifest.immutable || !sameJson(data, this.dataOf(stored)))) {
      throw invalid('immutable', 'The Secret is immutable. Delete it and apply it again.');
    }
    const { key } = stored ? this.dataOf(stored) : {};
    if (key && key !== data.key) await this.checkKeyIsUnused(manager, manifest.metadata);
    return this.store(manager, manifest, data, stored, 'api');
  }

  /** A patch applies to the stored values too, so that one key can be changed without sending the others. */
  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    const current = mergePatch(present(stored), { keys: null, data: this.dataOf(stored) });
    return this.write(manager, parseManifestOf('Secret', patch(current)), 'replace');
  }

  async delete(manager: EntityManager, name: ObjectName, force: boolean): Promise<Secret> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    if (!force) checkIsNoHubLogin(name);
    if (!force) await this.checkKeyIsUnused(manager, name);
    await this.remove(manager, stored);
    return present(stored);
  }

  /** Keeps a copy of a Secret of the hub cluster. The copy never replaces a Secret that was stored through the API. */
  async mirror(manager: EntityManager, manifest: SecretManifest): Promise<WriteOutcome> {
    const stored = await this.secrets.find(manifest.metadata, manager);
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
    const stored = await this.secrets.find(name, manager);
    if (stored?.origin !== 'resource') return;
    if ((await this.backups.keyUse(manager, name)).backups === 0) return this.remove(manager, stored);
    await manager.update(SecretRecord, stored.uid, { origin: 'released' });
  }

  /** Deletes the copies that no object names, and hands to the API the copies that no custom resource names. */
  async pruneMirrors(manager: EntityManager, namespace: string): Promise<void> {
    const mirrors = await manager.findBy(SecretRecord, { namespace, origin: 'resource' });
    const namedBy = mirrors.length > 0 ? await this.secrets.usersIn(namespace, manager) : undefined;
    for (const record of mirrors) {
      const origins = namedBy?.get(record.name);
      if (!origins) await this.remove(manager, record);
      else if (!origins.includes('resource')) await manager.update(SecretRecord, record.uid, { origin: 'released' });
    }
  }

  private async require(name: ObjectName, manager?: EntityManager): Promise<SecretRecord> {
    const record = await this.secrets.find(name, manager);
    if (!record) throw notFound(KIND, name);
    return record;
  }

  /** The hub never returns a Secret's values, so its copy of a key may be the only one. */
  private async checkKeyIsUnused(manager: EntityManager, secret: ObjectName): Promise<void> {
    const { backups } = await this.backups.keyUse(manager, secret);
    if (backups === 0) return;
    const cause = `The key in Secret ${qualifiedName(secret)} is needed to read ${count(backups, 'backup')}.`;
    const remedy = 'Put a new key in a new Secret. To lose this one all the same, delete the Secret with force.';
    throw new Refusal('SecretInUse', `${cause} ${remedy}`);
  }

  /** The hub cannot refuse a change made in Kubernetes. So it adds the former keys that backups may still need. */
  private async withFormerKeys(
    manager: EntityManager,
    secret: ObjectName,
    data: SecretData,
    stored: SecretData,
  ): Promise<SecretData> {
    const former = Object.entries(stored).filter(([name]) => name.startsWith(FORMER_KEY));
    if (stored.key && stored.key !== data.key) former.push([`${FORMER_KEY}${Date.now()}`, stored.key]);
    const { oldest } = former.length > 0 ? await this.backups.keyUse(manager, secret) : { oldest: null };
    const needed = former.filter(([name]) => oldest && +oldest <= Number(name.slice(FORMER_KEY.length)));
    return { ...Object.fromEntries(needed), ...data };
  }

  private dataOf(record: SecretRecord): SecretData {
    return this.cipher.open(cipherContextOf(record), record.sealedData);
  }

  /** `get` returns keys and no values. Sending its result back must not empty the Secret. */
  private dataFor(manifest: SecretManifest, stored: SecretRecord | null): SecretData {
    if (!manifest.keys?.length || manifest.data || manifest.stringData) return secretDataOf(manifest);
    if (stored && sameJson(stored.keys, manifest.keys.toSorted())) return this.dataOf(stored);
    throw invalid('keys', 'Names keys without their values. Give data or stringData.');
  }

  private async store(
    manager: EntityManager,
    { metadata, type, immutable }: SecretManifest,
    given: SecretData,
    stored: SecretRecord | null,
    origin: Origin,
  ): Promise<WriteOutcome> {
    const { namespace, name, labels, annotations } = metadata;
    const data = stored ? await this.withFormerKeys(manager, metadata, given, this.dataOf(stored)) : given;
    const before = stored && {
      metadata: { labels: stored.labels, annotations: stored.annotations },
      type: stored.type,
      immutable: stored.immutable,
      data: this.dataOf(stored),
    };
    const changes = before ? changedPaths(before, { metadata: { labels, annotations }, type, immutable, data }) : [];
    if (stored?.origin === origin && changes.length === 0) return { action: 'unchanged', changes };
    const sealed = { keys: Object.keys(data).sort(), sealedData: this.cipher.seal(cipherContextOf(metadata), data) };
    const resourceVersion = await nextResourceVersion(manager);
    const content = { labels, annotations, type, immutable, origin, ...sealed, resourceVersion };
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
