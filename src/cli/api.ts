import type { IncomingMessage } from 'node:http';
import type { WebSocket } from 'ws';
import type { Page } from '../api/listing.js';
import type { Problem } from '../api/problem.js';
import { describeProblem, messageOf } from '../lib/errors.js';
import { chooseConnection, type Connection, type ServerOptions } from './connection.js';
import { CommandError } from './exit.js';
import { readJson, sendHttpRequest } from './transport.js';

export type { ServerOptions };

export type RequestQuery = Record<string, string | boolean | undefined>;

/** The flags of a command that changes objects. */
export interface ChangeFlags extends ServerOptions {
  namespace?: string;
  dryRun?: boolean;
}

interface Request {
  query?: RequestQuery;
  body?: unknown;
  /** How much longer than usual the hub may take to answer. */
  extraMs?: number;
}

const IDLE_TIMEOUT_MS = 120_000;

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

export function ignoreNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}

function isSuccess({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

/** The CLI's client for the hub's HTTP API. */
export class Api {
  private readonly connection: Connection;

  constructor(
    options: ServerOptions,
    private readonly signal?: AbortSignal,
  ) {
    this.connection = chooseConnection(options);
  }

  async call<Reply>(method: string, path: string, request: Request = {}): Promise<Reply> {
    const response = await this.send(method, path, request, IDLE_TIMEOUT_MS + (request.extraMs ?? 0));
    const reply = await readJson(response).catch((error: unknown) => this.unreachable(error));
    if (isSuccess(response) && reply) return reply as Reply;
    throw this.errorFor(response, reply);
  }

  /** Streams a reply that is not JSON. Only the idle timeout bounds how long it may take. */
  async open(path: string, query: RequestQuery, idleTimeoutMs = IDLE_TIMEOUT_MS): Promise<IncomingMessage> {
    const response = await this.send('GET', path, { query }, idleTimeoutMs);
    if (!isSuccess(response)) throw this.errorFor(response, await readJson(response).catch(() => undefined));
    return response;
  }

  /** The socket is paused, so that nothing is lost before it has a reader. */
  async openWebSocket(path: string, query: RequestQuery): Promise<WebSocket> {
    const { WebSocket } = await import('ws');
    const options = {
      headers: { authorization: `Bearer ${this.connection.token}` },
      handshakeTimeout: IDLE_TIMEOUT_MS,
    };
    const socket = new WebSocket(this.urlOf(path, query), { ...options, perMessageDeflate: false });
    const refusal = await new Promise<IncomingMessage | void>((resolve, reject) => {
      socket
        .on('open', () => resolve(socket.pause()))
        .on('unexpected-response', (_request, response) => resolve(response))
        .on('error', reject);
    }).catch((error: unknown) => this.unreachable(error));
    if (!refusal) return socket;
    const reply = await readJson(refusal).catch(() => undefined);
    socket.terminate();
    throw this.errorFor(refusal, reply);
  }

  async listAll<Item>(path: string, query: RequestQuery = {}): Promise<Item[]> {
    const items: Item[] = [];
    for (let next: string | undefined; ;) {
      const page: Page<Item> = await this.call('GET', path, { query: { ...query, continue: next } });
      items.push(...page.items);
      if (!page.continue) return items;
      next = page.continue;
    }
  }

  private urlOf(path: string, query: RequestQuery): URL {
    const url = new URL(`${this.connection.server}/api/v1${path}`);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, String(value));
    return url;
  }

  private send(method: string, path: string, request: Request, idleTimeoutMs: number): Promise<IncomingMessage> {
    const { query = {}, body } = request;
    const { token } = this.connection;
    return sendHttpRequest(this.urlOf(path, query), {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { 'content-type': 'application/json' }) },
      body: body === undefined ? undefined : JSON.stringify(body),
      idleTimeoutMs,
      signal: this.signal,
    }).catch((error: unknown) => this.unreachable(error));
  }

  private unreachable(error: unknown): never {
    const failure = `Cannot reach the hub at ${this.connection.server}: ${messageOf(error)}`;
    throw new HubUnreachable(`${failure}. Start it, or set ETCDHUB_SERVER.`);
  }

  private errorFor({ statusCode: status, headers }: IncomingMessage, reply: unknown): CommandError {
    const { server, isSaved } = this.connection;
    const problem = reply as Partial<Problem> | undefined;
    if (status === 401 && isSaved)
      return new CommandError(`The saved login was refused. ${problem?.detail ?? ''} Run etcdhub login ${server}`);
    if (problem?.code && problem.detail && status !== 503) return new ApiError(problem as Problem);
    // A proxy answers with these statuses while the hub behind it restarts.
    if (status === 502 || status === 503 || status === 504)
      return new HubUnreachable(problem?.detail ?? `The hub at ${server} is not available (HTTP ${status}).`);
    if (headers.location) return new CommandError(`${server} redirects to ${headers.location}. Check ETCDHUB_SERVER.`);
    return new CommandError(`${server} answered HTTP ${status}, and is not an etcdhub. Check ETCDHUB_SERVER.`);
  }
}
