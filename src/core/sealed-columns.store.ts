import type { SealedColumn } from '../platform/database/encryption.js';

/** The core's encrypted columns, with the place that their values are sealed for. */
export const SEALED_COLUMNS: SealedColumn[] = [
  { table: 'contexts', column: 'sealed_kubeconfig', place: "'context ' || name" },
  { table: 'secrets', column: 'sealed_data', place: "'secret ' || namespace || '/' || name" },
  { table: 'cluster_secrets', column: 'sealed_value', place: "'cluster ' || cluster_uid || ' ' || name" },
];
