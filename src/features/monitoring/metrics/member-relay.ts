import { Injectable } from '@nestjs/common';
import { memberNameOf } from '../../../api/cluster-status.js';
import { isSwitchedOn } from '../../../api/inspection-settings.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { EtcdSessionPool } from '../../../core/access/etcd-session-pool.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { messageOf, Refusal } from '../../../lib/errors.js';
import { quote, sentence } from '../../../lib/words.js';
import { memberLabelOf } from './cluster-series.js';
import type { SeriesLabels } from './exposition.js';

/** One entry of a reply to Prometheus' HTTP service discovery. */
export interface TargetGroup {
  targets: string[];
  labels: SeriesLabels;
}

/** Below Prometheus' default scrape timeout of 10 s. */
const SCRAPE_TIMEOUT_MS = 8000;

/** Lets one Prometheus scrape members that only the hub can reach. */
@Injectable()
export class MemberRelay {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly sessions: EtcdSessionPool,
  ) {}

  /** A member that is down stays a target, so that Prometheus sees it as down. */
  async targets(hubAddress: string, filter: { namespace?: string; context?: string }): Promise<TargetGroup[]> {
    const clusters = await this.clusters.all(filter);
    return clusters
      .filter(({ spec }) => isSwitchedOn(spec, 'monitor'))
      .flatMap(({ namespace, name, context, reading }) => {
        const started = reading?.detail.members.filter(({ clientURLs }) => clientURLs.length > 0) ?? [];
        return started.map((member) => {
          const memberName = memberLabelOf(member, started);
          const labels = {
            __metrics_path__: `/api/v1/namespaces/${namespace}/clusters/${name}/members/${member.id}/metrics`,
            // etcd's own alerts and dashboard take each job with "etcd" in its name for one cluster.
            job: `etcd/${namespace}/${name}`,
            instance: memberName,
            namespace,
            cluster: name,
            context: context ?? '',
            member: memberName,
          };
          return { targets: [hubAddress], labels };
        });
      });
  }

  /** `given` is a member's ID or name. */
  async metricsOf(name: ObjectName, given: string): Promise<Buffer> {
    const cluster = await this.clusters.require(name);
    if (!isSwitchedOn(cluster.spec, 'monitor'))
      throw new Refusal(
        'NotFound',
        `The metrics of ${qualifiedName(cluster)} are not relayed. Set spec.inspections.monitor.enabled.`,
      );
    const { members, message } = await this.sessions.recentObservation(cluster);
    const member = members.find(({ id }) => id === given) ?? members.find((one) => one.name === given);
    if (!member) throw new Refusal('NotFound', `${qualifiedName(cluster)} has no member ${quote(given)}.`);
    const client = this.sessions.memberClient(cluster.uid, member.id);
    if (!client)
      throw new Refusal(
        'EtcdUnreachable',
        `${memberNameOf(member)} does not answer: ${sentence(member.error ?? message)}`,
      );
    return client.metrics(SCRAPE_TIMEOUT_MS).catch((error: unknown) => {
      throw new Refusal('EtcdUnreachable', `${memberNameOf(member)} gives no metrics: ${sentence(messageOf(error))}`);
    });
  }
}
