import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { shareIn } from '../../../api/spread.js';
import { invalid, withPaths } from '../../../lib/errors.js';
import { ContextStore } from '../contexts/context.store.js';
import { placementsOfEtcd, type ClusterRecord } from './cluster.entity.js';
import { describeOldSide } from './old-side-view.js';
import { describePlace } from './placement.js';
import { PlacementStore } from './placement.store.js';

const ADD = `
  INSERT INTO placements (cluster_uid, role, provider, context, target_namespace, spec)
  SELECT uid, 'Spread', provider, wanted, target_namespace, jsonb_build_object('context', wanted)
  FROM clusters, unnest($2::text[]) AS wanted
  WHERE uid = $1 AND NOT EXISTS (
    SELECT FROM placements WHERE cluster_uid = $1 AND placements.context = wanted AND role IN ('Home', 'Spread'))`;

/** Gives a cluster a placement for each context of its `spread`. The provider says when one can go again. */
@Injectable()
export class SpreadStore {
  constructor(
    private readonly placements: PlacementStore,
    private readonly contexts: ContextStore,
  ) {}

  /** Throws a refusal unless the cluster may have members in each context that is new to it. */
  async check(
    manager: EntityManager,
    name: ObjectName,
    spec: ClusterSpec,
    stored: ClusterRecord | null,
  ): Promise<void> {
    const { spread = [] } = spec;
    const present = stored ? placementsOfEtcd(stored).map((placement) => placement.spec.context ?? '') : [];
    for (const [index, { context }] of spread.entries()) {
      if (present.includes(context)) continue;
      const path = `spec.spread[${index}].context`;
      await this.placements.checkFree(name, { ...spec, context }, manager).catch((error: unknown) => {
        throw withPaths(error, (field) => (field === 'spec.context' ? path : field));
      });
      const aliases = await this.contexts.aliasesOf(context, manager);
      const others = [...present, ...spread.slice(0, index).map((share) => share.context)];
      const twin = others.find((other) => aliases.includes(other));
      if (twin) throw invalid(path, `Is the same Kubernetes cluster as the context ${twin}. Name another.`);
      if (stored?.other) {
        const left = `An earlier move has left something in ${describePlace(stored.other.spec)}`;
        throw invalid(path, `${left}. Run etcdhub release ${qualifiedName(name)} first.`);
      }
      const side = stored?.oldSides.find((one) => one.phase !== 'Stopped' && aliases.includes(one.spec.context ?? ''));
      if (side) throw invalid(path, `${describeOldSide(side)} Wait until it has stopped.`);
    }
  }

  /** Call it in the transaction that has stored the spec. */
  async place(manager: EntityManager, uid: string, { spread }: ClusterSpec): Promise<void> {
    if (spread) await manager.query(ADD, [uid, spread.map(({ context }) => context)]);
  }

  /** Forgets the further placements, which must have no peers. */
  async unplace(manager: EntityManager, uid: string): Promise<void> {
    await manager.query("DELETE FROM placements WHERE cluster_uid = $1 AND role = 'Spread'", [uid]);
  }
}

/**
 * The context that a spec with `spread` is stored with. The hub chooses it, so that a manifest need not follow
 * the members. `known` is what users last saw there, and `running` the cluster's home.
 */
export function contextUnder(given: ClusterSpec, placed?: { known?: string; running?: string }): string | undefined {
  if (placed) return given.context === placed.running ? placed.running : placed.known;
  return shareIn(given, given.context)?.context ?? given.spread?.[0]?.context;
}
