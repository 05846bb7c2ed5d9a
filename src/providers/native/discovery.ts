import { totalSizeOf } from '../../api/spread.js';
import { CONFIG_MAP, SERVICE } from '../../clients/kube/objects.js';
import { CLUSTER_LABEL } from '../../clients/kube/owned-objects.js';
import type { DiscoveredCluster } from '../../core/contract/existing.js';
import type { DiscoveryScope } from '../../core/contract/provider.js';
import { unlessEmpty } from '../operator-kit/managed-spec.js';
import { discoverRetained, groupByCluster } from '../operator-kit/retained-data.js';
import { PEER_LABEL } from './names.js';
import { readPeerConfigRecord } from './peer-record.js';
import { exposureOf, isClientService } from './services.js';

export async function discoverNativeClusters(scope: DiscoveryScope): Promise<DiscoveredCluster[]> {
  const { kube, namespace, signal } = scope;
  const [configMaps, services] = await Promise.all([
    kube.list(CONFIG_MAP, { namespace, labelSelector: PEER_LABEL, signal }),
    kube.list(SERVICE, { namespace, labelSelector: CLUSTER_LABEL, signal }),
  ]);
  const exposures = new Map(
    services.items
      .filter(isClientService)
      .map((service) => [
        `${service.metadata.namespace}/${service.metadata.labels?.[CLUSTER_LABEL]}`,
        exposureOf(service),
      ]),
  );
  const running = groupByCluster(configMaps.items).map(({ objects, ...place }): DiscoveredCluster => {
    const records = objects.flatMap((configMap) => readPeerConfigRecord(configMap) ?? []);
    const exposure = exposures.get(`${place.namespace}/${place.name}`);
    const run = records[0]?.spec;
    const spec = {
      provider: 'native',
      size: exposure?.spread ? totalSizeOf(exposure.spread) : records.length,
      ...run,
      pod: unlessEmpty(run?.pod),
      args: unlessEmpty(run?.args),
      ...exposure,
      adopt: true,
    };
    return {
      ...place,
      source: 'native cluster',
      labels: objects[0]?.metadata.labels,
      podLabels: { [CLUSTER_LABEL]: place.name },
      notes: run ? [] : ["Its peers' ConfigMaps cannot be read."],
      declaration: run && { spec },
    };
  });
  return [...running, ...(await discoverRetained(scope, 'native'))];
}
