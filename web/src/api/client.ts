import createClient from 'openapi-fetch';
import { currentToken, dropToken } from '../session/token';
import { noteServerTime } from './clock';
import type { paths } from './schema';
import type { ObjectName, Page, Problem } from './types';

const BASE_URL = new URL('.', location.href).href.replace(/\/$/, '');
const READ_TIMEOUT_MS = 30_000;
/** A dry run may look at its contexts for a minute. */
const WRITE_TIMEOUT_MS = 120_000;

/** An error without a problem document means that the hub was not reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly problem?: Problem,
  ) {
    super(message);
  }
}

export function problemOf(error: unknown): Problem | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}

/** Rejects with an `ApiError` unless the reply is a success. The request has no deadline, so it can be a stream. */
export async function open(request: Request | string, signal: AbortSignal): Promise<Response> {
  const token = currentToken();
  const outgoing = typeof request === 'string' ? new Request(`${BASE_URL}/api/v1${request}`) : request;
  outgoing.headers.set('authorization', `Bearer ${token}`);
  const response = await fetch(outgoing, { signal, cache: 'no-store' }).catch(() => {
    const doubt = outgoing.method === 'GET' ? '' : ' The change may have been made: look before you repeat it.';
    throw new ApiError(`The hub does not answer.${doubt}`);
  });
  noteServerTime(response.headers.get('date'));
  if (response.ok) return response;
  const problem = (await response.json().catch(() => undefined)) as Problem | undefined;
  if (!problem?.code) throw new ApiError(`Something in front of the hub answered HTTP ${response.status}.`);
  if (response.status === 401 && token === currentToken()) dropToken(problem.detail);
  throw new ApiError(problem.detail, problem);
}

function send(request: Request): Promise<Response> {
  const deadline = AbortSignal.timeout(request.method === 'GET' ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS);
  return open(request, AbortSignal.any([request.signal, deadline]));
}

export const api = createClient<paths>({ baseUrl: BASE_URL, fetch: send });

/** A refusal has already been thrown as an error, so there is always a body. */
export async function bodyOf<Body>(reply: Promise<{ data?: Body }>): Promise<Body> {
  return (await reply).data as Body;
}

/** Sends a manifest as it was typed, so that a refusal can name its lines. */
export async function sendYaml<Reply>(method: 'POST' | 'PUT', path: string, text: string): Promise<Reply> {
  const headers = { 'content-type': 'application/yaml' };
  return (
    await send(new Request(`${BASE_URL}/api/v1${path}`, { method, headers, body: text }))
  ).json() as Promise<Reply>;
}

export type PageReader<Item> = (paging: { limit: number; continue?: string }) => Promise<{ data?: Page<Item> }>;

export async function* pagesOf<Item>(read: PageReader<Item>): AsyncGenerator<Item[]> {
  let next: string | undefined;
  do {
    const page = await bodyOf(read({ limit: 1000, continue: next }));
    yield page.items;
    next = page.continue ?? undefined;
  } while (next);
}

export async function listAll<Item>(read: PageReader<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pagesOf(read)) items.push(...page);
  return items;
}

/** The parameters of a route for one object. */
export function named({ namespace, name }: ObjectName): { path: ObjectName } {
  return { path: { namespace, name } };
}

export function idOf({ namespace, name }: ObjectName): string {
  return `${namespace}/${name}`;
}
