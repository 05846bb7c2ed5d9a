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
import { sentence } from '../../lib/words.js';
import { rulesFor } from '../../providers/context-role.js';
import { CommandError } from '../exit.js';
import { printDocument, printStderr } from '../output.js';

export interface AccountOptions {
  watchOnly?: boolean;
  allowInstallOperator?: boolean;
  accountName?: string;
  allowResource?: string[];
}

function accountFor({ watchOnly, allowInstallOperator, accountName, allowResource }: AccountOptions): HubAccount {
  // The names differ, or else a watch-only token would gain the rights of a later `context add`.
  if (watchOnly) return { name: accountName ?? 'etcdhub-watch', rules: rulesFor('watch', allowResource) };
  const level = allowInstallOperator ? 'install-operator' : 'manage';
  return { name: accountName ?? 'etcdhub', rules: rulesFor(level, allowResource) };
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
  for (const [index, { object }] of accountObjects(accountFor(options)).entries())
    await printDocument(object, { first: index === 0 });
}

export async function makeAccount(
  own: Kubeconfig,
  server: KubeconfigCluster,
  options: AccountOptions,
): Promise<Kubeconfig> {
  const { contextName } = own;
  if (own.user['auth-provider'])
    throw new CommandError(`Context ${contextName} uses auth-provider. Use one with a token, a certificate or exec.`);
  runPluginsForPerson();
  try {
    return await withoutLease(() => provideAccount(own, server, accountFor(options), printStderr));
  } catch (error) {
    const cause = sentence(messageOf(error));
    throw new CommandError(`Cannot set up the ServiceAccount in context ${contextName}: ${cause} ${remedyFor(error)}`);
  }
}
