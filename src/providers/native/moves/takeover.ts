import { SERVICE, type ObjectWithKind, type Service } from '../../../clients/kube/objects.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { CLIENT_PORT } from '../../operator-kit/managed-spec.js';
import { ensureShared, sharedObjects } from '../shared-objects.js';

/** The Service is changed in place, so that it keeps its IP address, its node port and its load balancer. */
async function takeService({ objects }: HookScope, live: Service, wanted: Service): Promise<void> {
  const isExposed = wanted.spec?.type !== 'ClusterIP';
  const { nodePort } = live.spec?.ports?.find(({ port }) => isExposed && port === CLIENT_PORT) ?? {};
  // An apply would leave the ports that another manager has set.
  const ports = structuredClone(wanted.spec?.ports ?? []);
  for (const port of ports) port.nodePort ??= nodePort;
  await objects.patch(SERVICE, live, { spec: { type: wanted.spec?.type, ports } });
  const annotations = { 'meta.helm.sh/release-name': null, 'meta.helm.sh/release-namespace': null };
  await objects.adopt({ kind: SERVICE, object: live }, { annotations });
}

export async function takeOver(scope: HookScope, leaving: ObjectWithKind[]): Promise<void> {
  const shared = await sharedObjects(scope, await scope.peers.list());
  for (const { kind, object } of leaving) {
    const wanted = shared.find((one) => one.kind === kind && one.object.metadata.name === object.metadata.name);
    if (wanted && kind === SERVICE) await takeService(scope, object, wanted.object);
    else if (wanted) await scope.kube.delete(kind, object, { signal: scope.signal });
  }
  await ensureShared(scope, shared);
}
