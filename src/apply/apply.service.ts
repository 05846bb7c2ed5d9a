import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ClustersService } from '../clusters/clusters.service.js';
import { Inventory } from '../database/inventory.js';
import type { AppliedItem, ApplyResult, WriteOutcome } from '../resources/apply-result.js';
import { locate, type SourceDocument } from '../resources/documents.js';
import { inSourceTerms, isKstoneCluster, translateForeign } from '../resources/foreign/convert.js';
import { parseManifest, type Manifest } from '../resources/manifest.js';
import { qualifiedName } from '../resources/metadata.js';
import { SecretsService } from '../secrets/secrets.service.js';
import { SetsService } from '../sets/sets.service.js';
import { refuse, Refusal } from '../support/errors.js';
import { Rehearsals } from './rehearsals.js';

const REFUSALS_REPORTED = 20;

@Injectable()
export class ApplyService {
  constructor(
    private readonly inventory: Inventory,
    private readonly clusters: ClustersService,
    private readonly sets: SetsService,
    private readonly secrets: SecretsService,
    private readonly rehearsals: Rehearsals,
  ) {}

  /** Stores every document or none. */
  async apply(documents: SourceDocument[], dryRun: boolean): Promise<ApplyResult> {
    if (documents.length === 0) throw refuse('Malformed', [{ path: '', message: 'The input holds no manifest.' }]);
    const { items, rehearsed } = await this.inventory.change(
      async (manager) => {
        const applied = await this.applyAll(manager, documents);
        return { items: applied, rehearsed: dryRun ? await this.rehearsals.collect(manager, applied) : [] };
      },
      { dryRun },
    );
    await this.rehearsals.attachPreviews(rehearsed);
    return { dryRun, items };
  }

  /** A refusal covers all the documents that are at fault, so that one run shows them. */
  private async applyAll(manager: EntityManager, documents: SourceDocument[]): Promise<AppliedItem[]> {
    const items: AppliedItem[] = [];
    const refusals: Refusal[] = [];
    const seen = new Set<string>();
    for (const [index, document] of documents.entries()) {
      try {
        items.push(await this.applyDocument(manager, document.value, seen));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (refusals.push(locate(error, document, index + 1)) >= REFUSALS_REPORTED) break;
      }
    }
    const [first] = refusals;
    if (!first) return items;
    throw refuse(
      first.code,
      refusals.flatMap(({ problems }) => problems),
    );
  }

  private async applyDocument(manager: EntityManager, value: unknown, seen: Set<string>): Promise<AppliedItem> {
    if (!isKstoneCluster(value)) return this.applyManifest(manager, parseManifest(value), seen);
    const translation = translateForeign(value);
    const item = await inSourceTerms(translation, () =>
      this.applyManifest(manager, parseManifest(translation.manifest), seen),
    );
    return { ...item, warnings: [...translation.warnings, ...(item.warnings ?? [])] };
  }

  private async applyManifest(manager: EntityManager, manifest: Manifest, seen: Set<string>): Promise<AppliedItem> {
    const { kind, metadata } = manifest;
    const identity = `${kind} ${qualifiedName(metadata)}`;
    if (seen.has(identity))
      throw refuse('Invalid', [{ path: 'metadata.name', message: `${identity} is given twice. Keep one.` }]);
    seen.add(identity);
    return { kind, namespace: metadata.namespace, name: metadata.name, ...(await this.write(manager, manifest)) };
  }

  private write(manager: EntityManager, manifest: Manifest): Promise<WriteOutcome> {
    switch (manifest.kind) {
      case 'EtcdCluster':
        return this.clusters.write(manager, manifest, 'apply');
      case 'EtcdClusterSet':
        return this.sets.write(manager, manifest, 'apply');
      case 'Secret':
        return this.secrets.write(manager, manifest, 'apply');
    }
  }
}
