import { z } from 'zod';

const id = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const word = z.string().max(253);

const profile = z.strictObject({
  type: z.enum(['RuntimeDefault', 'Localhost', 'Unconfined']),
  localhostProfile: word.optional(),
});

const common = z.strictObject({
  runAsUser: id,
  runAsGroup: id,
  runAsNonRoot: z.boolean(),
  seccompProfile: profile,
  appArmorProfile: profile,
  seLinuxOptions: z.strictObject({ user: word, role: word, type: word, level: word }).partial(),
});

export const podSecurityContextSchema = common
  .extend({
    fsGroup: id,
    fsGroupChangePolicy: z.enum(['OnRootMismatch', 'Always']),
    supplementalGroups: z.array(id).max(100),
    supplementalGroupsPolicy: z.enum(['Merge', 'Strict']),
    seLinuxChangePolicy: z.enum(['MountOption', 'Recursive']),
    sysctls: z.array(z.strictObject({ name: word, value: word })).max(100),
  })
  .partial();

export const containerSecurityContextSchema = common
  .extend({
    privileged: z.boolean(),
    allowPrivilegeEscalation: z.boolean(),
    readOnlyRootFilesystem: z.boolean(),
    procMount: z.enum(['Default', 'Unmasked']),
    capabilities: z.strictObject({ add: z.array(word).max(100), drop: z.array(word).max(100) }).partial(),
  })
  .partial();

export type PodSecurityContext = z.output<typeof podSecurityContextSchema>;
export type ContainerSecurityContext = z.output<typeof containerSecurityContextSchema>;
