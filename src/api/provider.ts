import { z } from 'zod';

export const providerSchema = z.object({
  type: z.string(),
  description: z.string(),
  operator: z.string().optional().describe('The resource that a context must serve.'),
  supports: z.object({
    fields: z.array(z.string()).describe('The spec fields that it honours.'),
    createsClusters: z.boolean(),
    managesMembers: z.boolean(),
    restores: z.boolean().describe('Whether an EtcdRestore can make one of its clusters. Any can be backed up.'),
    operations: z.array(z.string()),
    maxNameLength: z.int(),
  }),
});
