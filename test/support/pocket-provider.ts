// The example of docs/internals/adding-a-provider.md: a provider for an invented operator.
import { Inject, Module } from '@nestjs/common';
import { desired } from '../../src/clients/kube/owned-objects.js';
import { ProviderRegistry } from '../../src/core/contract/provider-registry.js';
import type { ClusterScope, Declaration } from '../../src/core/contract/provider.js';
import { problemIf } from '../../src/lib/errors.js';
import { CLIENT_PORT, managedSpecOf, referenceTo } from '../../src/providers/operator-kit/managed-spec.js';
import { OperatorProvider } from '../../src/providers/operator-kit/operator-provider.js';
import { operatorRunningByPhase } from '../../src/providers/operator-kit/operator-status.js';
import {
  singleMemberStartObstacle,
  type OperatorDescriptor,
  type OperatorResource,
} from '../../src/providers/operator-kit/operator.js';
import { Translator } from '../../src/providers/operator-kit/translator.js';

type Pocket = OperatorResource<{ phase?: string }>;

const POCKET_OPERATOR: OperatorDescriptor<Pocket> = {
  resource: { apiVersion: 'pocket.example.com/v1', kind: 'Pocket', plural: 'pockets' },
  product: 'pocket-operator',
  translate(cluster) {
    const { size, version, storage } = managedSpecOf(cluster);
    return desired(POCKET_OPERATOR.resource, {
      metadata: referenceTo(cluster),
      spec: { members: size, release: version, disk: storage.size },
    });
  },
  read(resource) {
    const translator = new Translator(resource);
    translator.set('spec.provider', 'pocket');
    translator.set('spec.tls.enabled', false);
    translator.move('spec.members', 'spec.size');
    translator.move('spec.release', 'spec.version');
    translator.move('spec.disk', 'spec.storage.size');
    return translator.finish();
  },
  publication(cluster) {
    const { name, namespace } = referenceTo(cluster);
    return { endpoints: [`http://${name}.${namespace}.svc:${CLIENT_PORT}`], providerStatus: {} };
  },
  podLabels: (name) => ({ pocket: name }),
  restartObstacle: singleMemberStartObstacle,
};

class PocketProvider extends OperatorProvider<Pocket> {
  readonly type = 'pocket';
  readonly description = 'Runs the cluster through pocket-operator.';
  readonly supports = {
    fields: ['targetNamespace', 'size', 'version', 'storage.size', 'tls', 'expose', 'adopt'],
    createsClusters: true,
    maxNameLength: 60,
  };

  override withDefaults(declaration: Declaration) {
    const { image: _image, ...spec } = managedSpecOf(declaration);
    return { ...spec, tls: { enabled: declaration.spec.tls?.enabled ?? false } };
  }

  protected check({ spec }: Declaration) {
    return problemIf(spec.tls?.enabled, 'spec.tls.enabled', 'pocket-operator has no TLS. Remove it.');
  }

  protected async report(_scope: ClusterScope, live: Pocket | undefined) {
    return { conditions: [operatorRunningByPhase(live?.status?.phase)] };
  }
}

@Module({})
export default class PocketModule {
  constructor(@Inject(ProviderRegistry) registry: ProviderRegistry) {
    registry.register(new PocketProvider(POCKET_OPERATOR), {
      foreignKinds: [{ ...POCKET_OPERATOR.resource, translate: (source) => POCKET_OPERATOR.read(source) }],
      secretKeys: { ca: 'pocket-ca.crt', cert: 'pocket.crt', key: 'pocket.key' },
    });
  }
}
