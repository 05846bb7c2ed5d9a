import { z } from 'zod';
import type { JsonObject } from '../lib/json.js';

const ruleSchema = z.object({
  apiGroups: z.array(z.string()).optional(),
  resources: z.array(z.string()).optional(),
  resourceNames: z.array(z.string()).optional(),
  verbs: z.array(z.string()),
});

export const providerSchema = z.object({
  type: z.string(),
  description: z.string(),
  operator: z.string().optional().describe('The resource that a context must serve.'),
  options: z.record(z.string(), z.unknown()).optional().describe('The JSON Schema of spec.providerOptions.'),
  rules: z.record(z.string(), z.array(ruleSchema)).describe('By level of access, what it needs in a context.'),
  supports: z.object({
    fields: z.array(z.string()).describe('The spec fields that it honours.'),
    createsClusters: z.boolean(),
    managesMembers: z.boolean(),
    restores: z.boolean().describe('Whether an EtcdRestore can make one of its clusters. Any can be backed up.'),
    operations: z.array(z.string()),
    maxNameLength: z.int(),
  }),
});

export type ProviderInfo = z.output<typeof providerSchema>;

export function jsonSchemaOfOptions(options: z.ZodType): JsonObject {
  return z.toJSONSchema(options, { target: 'openapi-3.0', io: 'input', unrepresentable: 'any' });
}
