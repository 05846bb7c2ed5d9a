import { changedPaths } from '../../support/json.js';
import { listOf } from '../../support/words.js';
import { done, type HookResult } from '../hook-result.js';
import type { Declaration, HookScope } from '../provider.js';

/** Says so when an edit has reached the operator's resource, and will not reach the running members. */
export async function warnOfDeferredChanges(
  scope: HookScope,
  previous: Declaration,
  remark: string,
  fields = /^spec\.(pod|args|image)\b/,
): Promise<HookResult> {
  const paths = changedPaths(previous.spec, scope.cluster.spec, ['spec']);
  const deferred = paths.filter((path) => fields.test(path));
  if (deferred.length > 0) {
    const message = `The running members keep their old ${listOf(deferred)}. ${remark}`;
    await scope.emit({ type: 'Warning', reason: 'ChangeDeferred', message });
  }
  return done;
}
