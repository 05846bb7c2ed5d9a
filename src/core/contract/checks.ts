import { skipped, type CheckResult, type CheckVerdict } from '../../api/context-check.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { messageOf } from '../../lib/errors.js';
import { sentence } from '../../lib/words.js';

/** Runs one check of a context. An error is its result, and a missing permission is left to the check of those. */
export async function runCheck(
  check: string,
  judge: () => Promise<CheckVerdict>,
  remedy = 'Try again.',
): Promise<CheckResult> {
  try {
    return { check, ...(await judge()) };
  } catch (error) {
    const message = sentence(messageOf(error));
    const isForbidden = hasStatus(error, 403) && / cannot \w+ resource /.test(message);
    return {
      check,
      ...(isForbidden ? skipped('The credentials may not do this.') : { result: 'Failed', message, remedy }),
    };
  }
}
