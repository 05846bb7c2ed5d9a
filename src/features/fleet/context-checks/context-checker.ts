import { Inject, Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { clusterSpecSchema } from '../../../api/cluster.js';
import { failed, passed, warned, type CheckResult, type ContextCheckRequest } from '../../../api/context-check.js';
import { RECOMMENDED_VERSION } from '../../../api/etcd-releases.js';
import { NAMESPACE } from '../../../clients/kube/objects.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import type { ContextConnection } from '../../../core/access/context-connection.js';
import { runCheck } from '../../../core/contract/checks.js';
import { ContextUnreachable } from '../../../core/contract/hook-result.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import type { Declaration, TrialScope } from '../../../core/contract/provider.js';
import { COMMON_RULES } from '../../../core/contract/rbac.js';
import { admitClusterSpec } from '../../../core/inventory/clusters/admission.js';
import { durationMs, withDeadline } from '../../../lib/time.js';
import { sentence } from '../../../lib/words.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { checkPermissions } from './permissions.js';
import { checkNodes, checkStorageClass, describeNamespace } from './surroundings.js';

/** What the checks may take beyond the start of the trial pod. */
const OTHER_CHECKS_MS = 60_000;

/** Tries what the hub will need in a context. */
@Injectable()
export class ContextChecker {
  constructor(
    private readonly connections: ContextConnectionPool,
    private readonly providers: ProviderRegistry,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Throws a refusal for a spec that no cluster could have. */
  async check(contextName: string, { spec: given, timeout = '45s' }: ContextCheckRequest): Promise<CheckResult[]> {
    const provider = this.providers.all().find((one) => one.tryContext !== undefined);
    const spec = clusterSpecSchema.parse({
      provider: provider?.type,
      context: contextName,
      version: RECOMMENDED_VERSION,
      ...given,
    });
    const name = `etcdhub-check-${randomBytes(3).toString('hex')}`;
    const cluster: Declaration = { name, namespace: 'default', labels: {}, annotations: {}, spec };
    if (provider) cluster.spec = admitClusterSpec(provider, cluster);
    let connection: ContextConnection;
    try {
      connection = await this.connections.get(contextName);
    } catch (error) {
      if (!(error instanceof ContextUnreachable)) throw error;
      const remedy = `Check the way from the hub to its server, and any proxy. If the credentials have expired, run "etcdhub context add ${contextName}" again.`;
      return [{ check: 'API server', ...failed(sentence(error.message), remedy) }];
    }
    const [timeoutMs, { helperImage }] = [durationMs(timeout), this.settings];
    const work = async (signal: AbortSignal): Promise<CheckResult[]> => {
      const scope = { contextName, kube: connection.client, signal, cluster, helperImage, timeoutMs };
      const checks = await this.survey(scope, connection);
      const hasNamespace = checks.at(-1)?.result !== 'Warning';
      return [...checks, ...((hasNamespace && (await provider?.tryContext?.(scope))) || [])];
    };
    return withDeadline(timeoutMs + OTHER_CHECKS_MS, undefined, work, { drain: true });
  }

  /** The checks that write nothing. That of the namespace is last. */
  private async survey(scope: TrialScope, { probed }: ContextConnection): Promise<CheckResult[]> {
    const { kube, signal, cluster } = scope;
    const usable = this.providers.all().filter(({ type, operator }) => !operator || probed?.operators.includes(type));
    const rules = [COMMON_RULES, ...usable.flatMap(({ type }) => this.providers.rules.get(type) ?? [])];
    const name = cluster.spec.targetNamespace ?? '';
    return [
      { check: 'API server', ...passed(`Kubernetes ${probed?.kubernetesVersion} answers.`) },
      await runCheck('Permissions', () =>
        checkPermissions(
          scope,
          rules.flatMap(({ watch = [], manage = [] }) => [...watch, ...manage]),
        ),
      ),
      await runCheck('Nodes', () => checkNodes(scope)),
      await runCheck('Storage class', () => checkStorageClass(scope)),
      await runCheck('Namespace', async () => {
        const namespace = await kube.get(NAMESPACE, { name }, { signal });
        const remedy = 'The hub makes it for the first cluster. To run the trial pod, create it, or name another.';
        return namespace
          ? describeNamespace(namespace)
          : warned(`There is no namespace ${name}, so no pod was tried.`, remedy);
      }),
    ];
  }
}
