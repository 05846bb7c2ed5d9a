import { z } from 'zod';

export const lastBackupSchema = z.object({
  name: z.string(),
  time: z.string().describe('When its snapshot was taken.'),
});

export const lineageSchema = z.object({
  id: z.string().describe('The backups of this data have it as status.lineage.'),
  previous: z
    .object({
      id: z.string(),
      endTime: z.string().describe('When the hub noticed.'),
      cause: z.string(),
      lastBackup: lastBackupSchema.optional().describe('Its last good backup, which retention leaves alone.'),
    })
    .optional()
    .describe('The data that was replaced without the hub, until someone accepts the new data.'),
});

export type Lineage = z.output<typeof lineageSchema>;

export interface ClusterLineage extends Lineage {
  /** When the cluster took up this lineage, or the hub last put its data in a new place. Older landmarks are void. */
  since?: string;
  /** When the cluster's restored snapshot was taken. Other clusters' backups up to then are of its data too. */
  forkTime?: string;
  /** The cluster ID that the hub itself has replaced. */
  formerClusterId?: string;
}
