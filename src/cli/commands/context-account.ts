import type { V1PolicyRule } from '@kubernetes/client-node';
import type { ProviderInfo } from '../../api/provider.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { runPluginsForPerson } from '../../clients/kube/exec-plugin.js';
import type { Kubeconfig, KubeconfigCluster } from '../../clients/kube/kubeconfig.js';
import {
  accountObjects,
  ForeignObjectError,
  provideAccount,
  TokenRefused,
  type HubAccount,
} from '../../clients/kube/service-account.js';
import { messageOf } from '../../lib/errors.js';
import { withoutLease } from '../../lib/fence.js';
import { sameJson } from '../../lib/json.js';
import { listOf, sentence } from '../../lib/words.js';
import { rulesFor } from '../../providers/context-role.js';
import { CommandError } from '../exit.js';
import { printDocument, printStderr } from '../output.js';
import { localProviders } from '../providers.js';

export interface AccountOptions {
  watchOnly?: boolean;
  allowInstallOperator?: boolean;
  accountName?: string;
  allowResource?: string[];
}

/** Whoever runs this is an administrator of the context, so a hub is not trusted with Kubernetes' own resources. */
function isForCustomResource({ apiGroups = [] }: V1PolicyRule): boolean {
  return apiGroups.length > 0 && apiGroups.every((group) => /^(?!(.*\.)?k8s\.io$)[^*]+\.[^*]+$/.test(group));
}

/** `ofHub` are the hub's providers. Of those that this command does not have, only some rules are taken. */
async function accountFor(options: AccountOptions, ofHub: ProviderInfo[] = []): Promise<HubAccount> {
  const { watchOnly, allowInstallOperator, accountName, allowResource } = options;
  const level = watchOnly ? 'watch' : allowInstallOperator ? 'install-operator' : 'manage';
  const local = await localProviders();
  const rules = rulesFor(level, local, allowResource);
  for (const provider of ofHub.filter(({ type }) => !local.some((one) => one.type === type))) {
    const lacking = rulesFor(level, [provider]).filter((rule) => !rules.some((one) => sameJson(one, rule)));
    rules.push(...lacking.filter(isForCustomResource));
    const refused = lacking.filter((rule) => !isForCustomResource(rule)).flatMap(({ resources = [] }) => resources);
    if (refused.length === 0) continue;
    const remedy = 'To grant that too, name its module in ETCDHUB_PROVIDERS, and run this again.';
    printStderr(`warning: the provider ${provider.type} also asks for rights on ${listOf(refused)}. ${remedy}`);
  }
  // The names differ, or else a watch-only token would gain the rights of a later `context add`.
  return { name: accountName ?? (watchOnly ? 'etcdhub-watch' : 'etcdhub'), rules };
}

function remedyFor(error: unknown): string {
  if (error instanceof ForeignObjectError) return 'Choose another name with --account-name.';
  if (error instanceof TokenRefused) {
    const direct = 'Name a context that leads to the API server itself with --server-of';
    return error.server.includes('/k8s/clusters/')
      ? `Rancher's proxy passes only its own tokens. ${direct}, such as that of the authorized cluster endpoint, or turn on JWT Authentication for the cluster.`
      : `A gateway before it may pass only its own tokens. ${direct}.`;
  }
  if (hasStatus(error, 403)) return "Use an administrator's kubeconfig, or give one the output of --print-manifests.";
  return 'Check that kubectl works with this context, logging in if it asks, and run the command again.';
}

export async function printAccount(options: AccountOptions): Promise<void> {
  for (const [index, { object }] of accountObjects(await accountFor(options)).entries())
    await printDocument(object, { first: index === 0 });
}

export async function makeAccount(
  own: Kubeconfig,
  server: KubeconfigCluster,
  options: AccountOptions,
  ofHub: ProviderInfo[],
): Promise<Kubeconfig> {
  const { contextName } = own;
  if (own.user['auth-provider'])
    throw new CommandError(`Context ${contextName} uses auth-provider. Use one with a token, a certificate or exec.`);
  const account = await accountFor(options, ofHub);
  runPluginsForPerson();
  try {
    return await withoutLease(() => provideAccount(own, server, account, printStderr));
  } catch (error) {
    const cause = sentence(messageOf(error));
    throw new CommandError(`Cannot set up the ServiceAccount in context ${contextName}: ${cause} ${remedyFor(error)}`);
  }
}
