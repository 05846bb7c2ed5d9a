import { request } from 'undici';
import { messageOf } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { HUB_VERSION } from '../../../lib/version.js';

export interface WebhookFailure {
  /** Never the URL, which is often a secret. */
  cause: string;
  /** The receiver refuses this body, so a retry is pointless. */
  isFinal: boolean;
  retryAfterMs: number;
}

const TIMEOUT_MS = 10_000;
const LONGEST_RETRY_AFTER_MS = 600_000;
/** 401 and 404 are not final: they mean a wrong setting, and the notices should survive until it is corrected. */
const FINAL_STATUSES = [400, 413, 422];

/** Resolves to `undefined` once the receiver has accepted the body. Follows no redirect. */
export async function postToWebhook(
  address: string,
  token: string | undefined,
  body: object,
  parent: AbortSignal,
): Promise<WebhookFailure | undefined> {
  try {
    const url = new URL(address);
    const login = url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
    const authorization = token ? `Bearer ${token}` : login && `Basic ${login}`;
    const headers = {
      'content-type': 'application/json',
      'user-agent': `etcdhub/${HUB_VERSION}`,
      ...(authorization && { authorization }),
    };
    return await withDeadline(TIMEOUT_MS, parent, async (signal) => {
      const withoutLogin = url.origin + url.pathname + url.search;
      const reply = await request(withoutLogin, { method: 'POST', headers, body: JSON.stringify(body), signal });
      await reply.body.dump().catch(() => undefined);
      if (reply.statusCode < 300) return undefined;
      const retryAfterMs = Math.min(Number(reply.headers['retry-after']) * 1000 || 0, LONGEST_RETRY_AFTER_MS);
      return { cause: `HTTP ${reply.statusCode}`, isFinal: FINAL_STATUSES.includes(reply.statusCode), retryAfterMs };
    });
  } catch (error) {
    return { cause: messageOf(error), isFinal: false, retryAfterMs: 0 };
  }
}
