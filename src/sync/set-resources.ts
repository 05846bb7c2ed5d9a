import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { z } from 'zod';
import type { Edit, Source } from '../database/stored-object.js';
import type { Kind } from '../kube/objects.js';
import type { WriteOutcome } from '../resources/apply-result.js';
import { overrideSpecSchema, type ClusterSetSpec } from '../resources/cluster-set.js';
import { parseClusterSetManifest } from '../resources/manifest.js';
import { API_VERSION, type ObjectName } from '../resources/metadata.js';
import type { SetRecord } from '../sets/set.entity.js';
import { SetsService } from '../sets/sets.service.js';
import { sameJson } from '../support/json.js';
import { deletionFieldsSchema } from './cluster-resources.js';
import { manifestIn, type FollowedKind, type Resource, type StatusReport } from './followed-kind.js';
import { conditionsFor, INSTALL_CRDS, syncedMessageOf } from './resource-status.js';

/** Only what the CRD's schema has checked, so that no fault elsewhere in the spec can hide a policy. */
const policiesSchema = z.object({
  template: z.object({ spec: deletionFieldsSchema }),
  overrides: z
    .array(
      z.object({
        contextSelector: z.object({ matchLabels: z.record(z.string(), z.string()) }),
        spec: overrideSpecSchema.pick({ deletionPolicy: true, paused: true }).strip(),
      }),
    )
    .default([]),
});

/** EtcdClusterSet resources. Their clusters live in the hub, and have no resources of their own. */
@Injectable()
export class SetResources implements FollowedKind<SetRecord> {
  readonly kind: Kind<Resource> = { apiVersion: API_VERSION, kind: 'EtcdClusterSet', plural: 'etcdclustersets' };
  readonly topic = 'set';
  readonly remedy = INSTALL_CRDS;
  readonly reportedRejection = syncedMessageOf;

  constructor(private readonly sets: SetsService) {}

  find({ namespace, name }: ObjectName, manager?: EntityManager): Promise<SetRecord | null> {
    return this.sets.find({ namespace, name }, manager);
  }

  namesFrom(resourceKind: string): Promise<ObjectName[]> {
    return this.sets.keys({ resourceKind });
  }

  edit(manager: EntityManager, stored: SetRecord, edit: Edit<SetRecord>): Promise<void> {
    return this.sets.edit(manager, stored, edit);
  }

  specOf(resource: Resource): unknown {
    return resource.spec;
  }

  declare(manager: EntityManager, resource: Resource, stored: SetRecord | null, source: Source): Promise<WriteOutcome> {
    return this.sets.declare(manager, parseClusterSetManifest(manifestIn(resource)), stored, source);
  }

  /** A set that is being deleted gives its clusters only their policy. */
  specOnDeletion(resource: Resource, stored: SetRecord): ClusterSetSpec {
    const { template, overrides } = policiesSchema.parse(resource.spec);
    return {
      ...stored.spec,
      template: { ...stored.spec.template, spec: { ...stored.spec.template.spec, ...template.spec } },
      overrides,
    };
  }

  async writeStatus({ client, signal, resource, record, rejection }: StatusReport<SetRecord>): Promise<void> {
    const found = record && (await this.sets.present(record)).status;
    const conditions = conditionsFor(resource, found?.conditions ?? [], rejection);
    const status = { ...found, observedGeneration: resource.metadata.generation, conditions };
    if (!sameJson(status, resource.status)) await client.replaceStatus(this.kind, { ...resource, status }, { signal });
  }
}
