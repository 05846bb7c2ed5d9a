import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ADMIN_TOKEN_FILE, DEFAULT_LISTEN, defaultDataDir } from '../config/options.js';
import type { Problem } from '../http/problem.js';
import type { Page } from '../resources/listing.js';
import { describeProblem, messageOf } from '../support/errors.js';
import { CommandError, usageError } from './exit.js';

export interface ServerOptions {
  server?: string;
  token?: string;
}

type Query = Record<string, string | boolean | undefined>;

const REQUEST_TIMEOUT_MS = 120_000;

/** The hub answered with a problem document. */
export class ApiError extends CommandError {
  constructor(readonly problem: Problem) {
    super(problem.errors?.map(describeProblem).join('\n') ?? problem.detail);
  }
}

export class HubUnreachable extends CommandError {}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.problem.code === 'NotFound';
}

function localTokenFile(): string {
  return join(process.env.ETCDHUB_DATA_DIR || defaultDataDir(), ADMIN_TOKEN_FILE);
}

/** The token of a hub on this machine. It is never sent anywhere but to loopback. */
function localToken(server: URL): string | undefined {
  if (!['127.0.0.1', 'localhost', '[::1]'].includes(server.hostname)) return undefined;
  try {
    return readFileSync(localTokenFile(), 'utf8').trim();
  } catch {
    return undefined;
  }
}

export class Api {
  private readonly server: string;
  private readonly token: string;

  constructor(options: ServerOptions) {
    const given = options.server || DEFAULT_LISTEN;
    this.server = (given.includes('://') ? given : `http://${given}`).replace(/\/+$/, '');
    if (!URL.canParse(this.server)) throw usageError(`ETCDHUB_SERVER must be a URL, such as http://${DEFAULT_LISTEN}.`);
    this.token = options.token?.trim() || localToken(new URL(this.server)) || '';
    if (!this.token)
      throw usageError(`No token. Set ETCDHUB_TOKEN. For a hub on this machine, it is read from ${localTokenFile()}.`);
    if (!/^[!-~]+$/.test(this.token)) throw usageError('ETCDHUB_TOKEN must be one line with no spaces.');
  }

  async call<Reply>(method: string, path: string, request: { query?: Query; body?: unknown } = {}): Promise<Reply> {
    const response = await this.send(method, path, request, AbortSignal.timeout(REQUEST_TIMEOUT_MS));
    const reply: unknown = await response.json().catch(() => undefined);
    if (response.ok && reply) return reply as Reply;
    throw this.errorFor(response, reply);
  }

  /** For a reply that is not JSON, and may take any time. */
  async open(path: string, query: Query): Promise<Response> {
    const response = await this.send('GET', path, { query });
    if (!response.ok) throw this.errorFor(response, await response.json().catch(() => undefined));
    return response;
  }

  async listAll<Item>(path: string, query: Query = {}): Promise<Item[]> {
    const items: Item[] = [];
    for (let next: string | undefined; ;) {
      const page: Page<Item> = await this.call('GET', path, { query: { ...query, continue: next } });
      items.push(...page.items);
      if (!page.continue) return items;
      next = page.continue;
    }
  }

  private send(
    method: string,
    path: string,
    { query = {}, body }: { query?: Query; body?: unknown },
    signal?: AbortSignal,
  ): Promise<Response> {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    const search = given.length > 0 ? `?${new URLSearchParams(given).toString()}` : '';
    return fetch(`${this.server}/api/v1${path}${search}`, {
      method,
      headers: {
        authorization: `Bearer ${this.token}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal,
    }).catch((error: unknown) => {
      const cause = messageOf((error as Error).cause ?? error);
      throw new HubUnreachable(`Cannot reach the hub at ${this.server}: ${cause}. Start it, or set ETCDHUB_SERVER.`);
    });
  }

  private errorFor({ status }: Response, reply: unknown): CommandError {
    const problem = reply as Partial<Problem> | undefined;
    if (status === 503) return new HubUnreachable(problem?.detail ?? 'The hub is not available. Try again.');
    if (problem?.code && problem.detail) return new ApiError(problem as Problem);
    return new CommandError(`${this.server} answered HTTP ${status}, and is not an etcdhub. Check ETCDHUB_SERVER.`);
  }
}
