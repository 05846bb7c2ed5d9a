import type { SealedColumn } from '../platform/database/encryption.js';

/** Every column that is encrypted, with the place that its values are sealed for. */
export const SEALED_COLUMNS: SealedColumn[] = [
  { table: 'contexts', column: 'sealed_kubeconfig', place: "'context ' || name" },
  { table: 'secrets', column: 'sealed_data', place: "'secret ' || namespace || '/' || name" },
  { table: 'cluster_secrets', column: 'sealed_value', place: "'cluster ' || cluster_uid || ' ' || name" },
];
