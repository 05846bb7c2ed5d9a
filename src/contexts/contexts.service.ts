import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { ChangeFeed, type Change } from '../database/change-feed.js';
import { Cipher } from '../database/cipher.js';
import { Inventory, nextResourceVersion } from '../database/inventory.js';
import { mapPage, readPage } from '../database/paging.js';
import { parseKubeconfig, refuseKubeconfig, type Kubeconfig } from '../kube/kubeconfig.js';
import { OWNER_LABEL } from '../kube/owned-objects.js';
import type { Context, ContextRemoval, ContextRequest } from '../resources/context.js';
import type { ListQuery, Page } from '../resources/listing.js';
import { qualifiedName } from '../resources/metadata.js';
import { refuse, Refusal } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import { count, listOf, quote, suggest } from '../support/words.js';
import { ContextConnections } from './context-connections.js';
import type { ProbeResult } from './context-probe.js';
import { forgetTenants, tenantsOf, type Tenant } from './context-tenants.js';
import { allowsNamespace, ContextRecord, kubeconfigPlace } from './context.entity.js';

/** A context that does not answer is registered all the same, so its owner is not kept waiting. */
const TRY_OUT_TIMEOUT_MS = 3000;

function present(record: ContextRecord): Context {
  const { name, server, labels, allowedNamespaces, status, staleAt } = record;
  const stale = staleAt !== null && staleAt < new Date();
  return {
    name,
    server,
    labels,
    allowedNamespaces,
    creationTimestamp: record.createdAt.toISOString(),
    status: stale ? { ...status, reachable: false, message: `Not probed since ${status.observedAt}` } : status,
  };
}

function describeTenants(tenants: Tenant[]): string {
  return `${count(tenants.length, 'cluster')} (${listOf(tenants.map(qualifiedName))})`;
}

@Injectable()
export class ContextsService {
  constructor(
    private readonly dataSource: DataSource,
    private readonly inventory: Inventory,
    private readonly cipher: Cipher,
    private readonly changes: ChangeFeed,
    private readonly connections: ContextConnections,
  ) {}

  async list({ within, ...query }: ListQuery): Promise<Page<Context>> {
    const rows = this.dataSource.manager.createQueryBuilder(ContextRecord, 'context');
    if (within) rows.where('(context.allowedNamespaces IS NULL OR context.allowedNamespaces && :within)', { within });

    return mapPage(await readPage(rows, ['name'], query), present);
  }

  /** Every context that a hub namespace may use. */
  async openTo(namespace: string, manager: EntityManager): Promise<Context[]> {
    const select = {
      name: true,
      server: true,
      labels: true,
      allowedNamespaces: true,
      status: true,
      staleAt: true,
      createdAt: true,
    };
    const records = await manager.find(ContextRecord, { select, order: { name: 'ASC' } });
    return records.filter((record) => allowsNamespace(record, namespace)).map(present);
  }

  async get(name: string): Promise<Context> {
    return present(await this.require(this.dataSource.manager, name));
  }

  /** Registers, relabels or rotates. What the request leaves out keeps its value. */
  async put(name: string, request: ContextRequest): Promise<{ context: Context; created: boolean }> {
    const kubeconfig = request.kubeconfig === undefined ? undefined : await parseKubeconfig(request.kubeconfig);
    if (kubeconfig) await this.connections.check(kubeconfig);
    const probed = kubeconfig && (await this.connections.tryOut(kubeconfig, TRY_OUT_TIMEOUT_MS));

    return this.inventory.change(async (manager) => {
      const stored = await manager.findOneBy(ContextRecord, { name });
      if (!stored && !kubeconfig) throw refuseKubeconfig('', 'Is required to register a context.');
      const { labels = stored?.labels ?? {}, allowedNamespaces = stored?.allowedNamespaces ?? null } = request;
      const credentials =
        kubeconfig && probed && (await this.credentialColumns(manager, name, kubeconfig, probed, stored));
      const columns = { labels, allowedNamespaces, ...credentials };
      if (stored) await manager.update(ContextRecord, name, columns);
      else await manager.insert(ContextRecord, { ...columns, name, createdAt: new Date() });
      await this.changes.publish(manager, { topic: 'context', name });
      return { context: present(await this.require(manager, name)), created: !stored };
    });
  }

  /** Uses no network. With `force`, the context's clusters are forgotten and left as they are. */
  remove(name: string, force: boolean): Promise<ContextRemoval> {
    return this.inventory.change(async (manager) => {
      await this.require(manager, name);
      const tenants = await tenantsOf(manager, name);
      if (tenants.length > 0 && !force) {
        throw new Refusal(
          'ContextInUse',
          `Context ${name} is used by ${describeTenants(tenants)}. Delete them first. ` +
            'If the context is gone for good, use force to forget it and them.',
        );
      }
      await forgetTenants(manager, name);
      await manager.delete(ContextRecord, name);
      const forgotten = tenants.map(({ uid, namespace, name: cluster }): Change => ({
        topic: 'cluster',
        what: 'deleted',
        uid,
        namespace,
        name: cluster,
      }));
      await this.changes.publish(manager, { topic: 'context', name }, ...forgotten);
      const leftBehind = tenants.map(({ uid, targetNamespace, ...tenant }) =>
        targetNamespace ? { ...tenant, targetNamespace, selector: `${OWNER_LABEL}=${uid}` } : tenant,
      );
      return { name, leftBehind };
    });
  }

  /** Throws a refusal that names `spec.context` unless a cluster of this hub namespace may use the context. */
  async checkUsableFrom(namespace: string, name: string, manager = this.dataSource.manager): Promise<void> {
    const select = { name: true, allowedNamespaces: true };
    const record = await manager.findOne(ContextRecord, { select, where: { name } });
    if (record && allowsNamespace(record, namespace)) return;
    let message = `Context ${name} is not open to the namespace ${namespace}. Add it to the context's allowedNamespaces.`;
    if (!record) {
      const open = (await manager.find(ContextRecord, { select })).filter((one) => allowsNamespace(one, namespace));
      const names = open.map((one) => one.name);
      const remedy = names.length > 0 ? suggest(name, names) : 'Register it with: etcdhub context add';
      message = `There is no context ${quote(name)}. ${remedy}`;
    }
    throw refuse('Invalid', [{ path: 'spec.context', message }]);
  }

  /** This context's name, and those of any others that lead to the same Kubernetes cluster. */
  async aliasesOf(name: string, manager: EntityManager): Promise<string[]> {
    const rows = await manager.query<{ name: string }[]>(
      'SELECT name FROM contexts WHERE name = $1 OR identity = (SELECT identity FROM contexts WHERE name = $1)',
      [name],
    );
    return rows.map((row) => row.name);
  }

  private async require(manager: EntityManager, name: string): Promise<ContextRecord> {
    const record = await manager.findOneBy(ContextRecord, { name });
    if (!record) throw new Refusal('NotFound', `There is no context ${name}.`);
    return record;
  }

  private async credentialColumns(
    manager: EntityManager,
    name: string,
    kubeconfig: Kubeconfig,
    { identity, ...found }: ProbeResult,
    stored: ContextRecord | null,
  ): Promise<Partial<ContextRecord>> {
    const tenants = await tenantsOf(manager, name);
    const expected = tenants.length > 0 ? stored?.identity : undefined;
    if (expected && identity && expected !== identity) {
      throw new Refusal(
        'ContextRepointed',
        `The kubeconfig leads to a different Kubernetes cluster, and ${name} is used by ${describeTenants(tenants)}. ` +
          'Check the file, or register it under a new name.',
      );
    }
    const place = kubeconfigPlace(name);
    const unchanged = stored && sameJson(this.cipher.open(place, stored.sealedKubeconfig), kubeconfig);
    return {
      server: kubeconfig.cluster.server,
      sealedKubeconfig: this.cipher.seal(place, kubeconfig),
      kubeconfigVersion: unchanged ? stored.kubeconfigVersion : await nextResourceVersion(manager),
      identity: expected ?? identity ?? null,
      status: { ...found, failingWatches: [], observedAt: new Date().toISOString() },
      staleAt: this.connections.staleAt(),
    };
  }
}
