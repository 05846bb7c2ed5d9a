import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ClustersService } from '../clusters/clusters.service.js';
import { Inventory } from '../database/inventory.js';
import { locate, type SourceDocument } from '../resources/documents.js';
import { parseManifest, type ApplyResult } from '../resources/manifest.js';
import { qualifiedName } from '../resources/metadata.js';
import { SecretsService } from '../secrets/secrets.service.js';
import { refuse, Refusal } from '../support/errors.js';

const REFUSALS_REPORTED = 20;

@Injectable()
export class ApplyService {
  constructor(
    private readonly inventory: Inventory,
    private readonly clusters: ClustersService,
    private readonly secrets: SecretsService,
  ) {}

  /** Stores every document or none. A refusal covers all that are at fault, so that one run shows them. */
  apply(documents: SourceDocument[], dryRun: boolean): Promise<ApplyResult> {
    if (documents.length === 0) throw refuse('Malformed', [{ path: '', message: 'The input holds no manifest.' }]);
    return this.inventory.change(
      async (manager) => {
        const items: ApplyResult['items'] = [];
        const refusals: Refusal[] = [];
        const seen = new Set<string>();
        for (const [index, document] of documents.entries()) {
          try {
            items.push(await this.applyOne(manager, document.value, seen));
          } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            if (refusals.push(locate(error, document, index + 1)) >= REFUSALS_REPORTED) break;
          }
        }
        const [first] = refusals;
        if (first)
          throw refuse(
            first.code,
            refusals.flatMap(({ problems }) => problems),
          );
        return { dryRun, items };
      },
      { dryRun },
    );
  }

  private async applyOne(
    manager: EntityManager,
    value: unknown,
    seen: Set<string>,
  ): Promise<ApplyResult['items'][number]> {
    const manifest = parseManifest(value);
    const { kind, metadata } = manifest;
    const identity = `${kind} ${qualifiedName(metadata)}`;
    if (seen.has(identity))
      throw refuse('Invalid', [{ path: 'metadata.name', message: `${identity} is given twice. Keep one.` }]);
    seen.add(identity);
    const outcome =
      manifest.kind === 'Secret'
        ? await this.secrets.write(manager, manifest, 'apply')
        : await this.clusters.write(manager, manifest, 'apply');
    return { kind, namespace: metadata.namespace, name: metadata.name, ...outcome };
  }
}
