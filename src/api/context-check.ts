import { z } from 'zod';
import { clusterSpecSchema } from './cluster.js';
import { dnsLabel } from './metadata.js';
import { durationText } from './validation.js';

export const contextCheckRequestSchema = z.strictObject({
  spec: clusterSpecSchema
    .pick({ size: true, version: true, storage: true, image: true, pod: true })
    .extend({ targetNamespace: dnsLabel.optional().describe('Where the trial pod runs. Default: default.') })
    .optional()
    .describe('The settings of the cluster to try.'),
  timeout: durationText('5s', '15m').optional().describe('How long the trial pod may take to start. Default: 45s.'),
});

const checkResultSchema = z.object({
  check: z.string(),
  result: z.enum(['Passed', 'Warning', 'Failed', 'Skipped']),
  message: z.string(),
  remedy: z.string().optional(),
});

export const contextCheckSchema = z.object({ name: z.string(), checks: z.array(checkResultSchema) });

export type ContextCheckRequest = z.output<typeof contextCheckRequestSchema>;
export type ContextCheck = z.output<typeof contextCheckSchema>;
export type CheckResult = z.output<typeof checkResultSchema>;
export type CheckVerdict = Omit<CheckResult, 'check'>;

export function passed(message: string): CheckVerdict {
  return { result: 'Passed', message };
}

export function failed(message: string, remedy: string): CheckVerdict {
  return { result: 'Failed', message, remedy };
}

export function warned(message: string, remedy: string): CheckVerdict {
  return { result: 'Warning', message, remedy };
}

export function skipped(message: string): CheckVerdict {
  return { result: 'Skipped', message };
}
