import { z } from 'zod';
import { restoreRepositorySchema } from '../../../api/image.js';

export const improbableOptionsSchema = z.strictObject({
  flavour: z.enum(['original', 'ondat']).optional().describe("With ondat, the fork's additions. Default: original."),
  restoreRepository: restoreRepositorySchema,
});
