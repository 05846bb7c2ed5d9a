import { applyDecorators } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiOperation, ApiQuery, ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { REQUEST_SCHEMAS, RESPONSE_SCHEMAS } from '../../api/components.js';
import type { JsonObject } from '../../lib/json.js';
import { PROBLEM_TYPE } from './problem.js';

function toOpenApi(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  return z.toJSONSchema(schema, { target: 'openapi-3.0', io });
}

export function componentSchemas(): Record<string, JsonObject> {
  return Object.fromEntries([
    ...Object.entries(REQUEST_SCHEMAS).map(([name, schema]) => [name, toOpenApi(schema, 'input')] as const),
    ...Object.entries(RESPONSE_SCHEMAS).map(([name, schema]) => [name, toOpenApi(schema, 'output')] as const),
  ]);
}

function reference(name: string): { $ref: string } {
  return { $ref: `#/components/schemas/${name}` };
}

function pageOf(name: string): JsonObject {
  const properties = { items: { type: 'array', items: reference(name) }, continue: { type: 'string', nullable: true } };
  return { type: 'object', required: ['items', 'continue'], properties };
}

interface RouteDocs {
  query?: z.ZodObject;
  body?: keyof typeof REQUEST_SCHEMAS;
  /** The statuses of success. By default, 200. */
  statuses?: number[];
  returns?: keyof typeof RESPONSE_SCHEMAS;
  lists?: keyof typeof RESPONSE_SCHEMAS;
}

/** Describes a route in the OpenAPI document, from the schemas that check it. */
export function Documented(summary: string, docs: RouteDocs): MethodDecorator {
  const { query, body, statuses = [200], returns, lists } = docs;
  const parameters = Object.entries((query ? toOpenApi(query, 'input').properties : {}) as Record<string, JsonObject>);
  const schema = lists ? pageOf(lists) : returns && reference(returns);
  const bodyTypes = ['application/json', body === 'MergePatch' ? 'application/merge-patch+json' : 'application/yaml'];
  const problemContent = { [PROBLEM_TYPE]: { schema: reference('Problem') } };
  return applyDecorators(
    ApiOperation({ summary }),
    ...parameters.map(([name, parameter]) =>
      ApiQuery({ name, required: !query?.shape[name]?.safeParse(undefined).success, schema: parameter }),
    ),
    ...(body ? [ApiConsumes(...bodyTypes), ApiBody({ schema: reference(body) })] : []),
    ...statuses.map((status) => ApiResponse({ status, description: summary, ...(schema && { schema }) })),
    ApiResponse({ status: 'default', description: 'A problem', content: problemContent }),
  );
}
