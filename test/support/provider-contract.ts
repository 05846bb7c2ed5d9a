import { afterAll, beforeAll, describe, it } from 'vitest';
import { contractCases, type ContractSite } from '../../src/provider-testing.js';
import { kubectl, type KubeCluster } from '../sandbox/index.js';
import { SUBJECTS, type Subject, type SubjectName } from './contract-subjects.js';
import { installCrd } from './crds.js';
import { Namespace, noKubernetes } from './kubernetes.js';
import { TestHub, TOKEN } from './test-hub.js';

export function siteOf(hub: TestHub, cluster: KubeCluster): ContractSite {
  return {
    url: hub.process.url,
    token: TOKEN,
    context: cluster.name,
    kubectl: (args, input) => kubectl(cluster, args, { input }),
    async restartHub() {
      await hub.restart();
      Object.assign(this, { url: hub.process.url });
    },
  };
}

/** The package's own contract suite, for a built-in provider. */
export function describeContract(name: SubjectName, cluster: KubeCluster): void {
  const { type, crds = [], spec, bringUp, ...rest }: Subject = SUBJECTS[name];

  describe.skipIf(noKubernetes)(`the provider contract: ${name}`, () => {
    let hub: TestHub;

    beforeAll(async () => {
      for (const crd of crds) await installCrd(cluster, crd);
      hub = await TestHub.start({ env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
      await hub.addContexts(cluster);
    });
    afterAll(() => hub.stop());

    const cases = contractCases({
      ...rest,
      spec: { provider: type, ...spec() },
      bringUp: async (namespace) => bringUp?.(new Namespace(cluster, namespace)),
    });
    for (const { name: title, runsAlone, run } of cases)
      it(`${title}`, { concurrent: !runsAlone }, ({ expect }) =>
        expect(run(siteOf(hub, cluster))).resolves.toBeUndefined(),
      );
  });
}
