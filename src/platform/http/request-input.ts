import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { readOneDocument, withSourceLines, type SourceDocument } from '../../api/documents.js';
import { dnsLabel, dnsSubdomain, type ObjectName } from '../../api/metadata.js';
import { booleanText, parseWith } from '../../api/validation.js';
import { invalid, Refusal } from '../../lib/errors.js';
import { isObject, type JsonObject } from '../../lib/json.js';

interface RawRequest {
  body?: Buffer;
  params: unknown;
  query: unknown;
}

function requestOf(context: ExecutionContext): RawRequest {
  return context.switchToHttp().getRequest<RawRequest>();
}

export const pathSchema = z.object({ namespace: dnsLabel, name: dnsSubdomain }).partial();

/** The route's `:namespace` and `:name`, checked. */
export const Path = createParamDecorator((_data: unknown, context) => parseWith(pathSchema, requestOf(context).params));

/** The query string, checked. A misspelt `dryRun` must not become a real write, so schemas refuse unknown names. */
export function QueryOf(schema: z.ZodType): ParameterDecorator {
  return createParamDecorator((_data: unknown, context) =>
    parseWith(schema, { ...(requestOf(context).query as object) }),
  )();
}

export const noQuerySchema = z.strictObject({});

export const booleanQueryParam = booleanText.prefault('false');

export const writeQuerySchema = z.strictObject({
  dryRun: booleanQueryParam.describe('Check and report, but store nothing.'),
});
export type WriteQuery = z.output<typeof writeQuerySchema>;

export const BodyBytes = createParamDecorator((_data: unknown, context) => requestOf(context).body ?? Buffer.alloc(0));

/** The body as one JSON or YAML document. */
export const BodyDocument = createParamDecorator((_data: unknown, context) =>
  readOneDocument(requestOf(context).body ?? ''),
);

/** Runs `work`, and adds to each problem of a refusal the line of `source` that it is about. */
export async function withLineNumbers<T>(source: SourceDocument, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Refusal && error.problems.length > 0 ? withSourceLines(error, source) : error;
  }
}

/** Fills in what the route already says about a manifest, and refuses a body that says otherwise. */
export function completeFromRoute(value: unknown, type: JsonObject, path: Partial<ObjectName>): unknown {
  if (!isObject(value)) return value;
  const metadata = value.metadata ?? {};
  if (!isObject(metadata)) return value;
  for (const [field, inRoute] of Object.entries(path)) {
    if ((metadata[field] ?? inRoute) === inRoute) continue;
    const message = `Differs from the URL, which says "${inRoute}". Make them the same.`;
    throw invalid(`metadata.${field}`, message);
  }
  return { ...type, ...value, metadata: { ...metadata, ...path } };
}

/** Fires when the reply has been sent, or the client has gone. */
export function disconnectOf(reply: FastifyReply): AbortSignal {
  const disconnect = new AbortController();
  reply.raw.once('close', () => disconnect.abort());
  return disconnect.signal;
}
