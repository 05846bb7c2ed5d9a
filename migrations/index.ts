import { Inventory1798156800000 } from './1798156800000-inventory.js';
import { ClusterSets1798200000000 } from './1798200000000-cluster-sets.js';
import { Backups1798300000000 } from './1798300000000-backups.js';
import { Operations1798400000000 } from './1798400000000-operations.js';
import { Inspections1798500000000 } from './1798500000000-inspections.js';
import { ContextSecrets1798600000000 } from './1798600000000-context-secrets.js';
import { Replicas1798700000000 } from './1798700000000-replicas.js';
import { Access1798800000000 } from './1798800000000-access.js';
import { Moves1798900000000 } from './1798900000000-moves.js';
import { Lineage1799010000000 } from './1799010000000-lineage.js';
import { EtcdClaims1799020000000 } from './1799020000000-etcd-claims.js';
import { FormerClusters1799040000000 } from './1799040000000-former-clusters.js';
import { JobClaims1799050000000 } from './1799050000000-job-claims.js';
import { Placements1799060000000 } from './1799060000000-placements.js';
import { PodDefaults1799070000000 } from './1799070000000-pod-defaults.js';
import { ContinuousBackup1799080000000 } from './1799080000000-continuous-backup.js';
import { Evacuations1799090000000 } from './1799090000000-evacuations.js';
import { Users1799100000000 } from './1799100000000-users.js';

/** Oldest first. A released migration is never edited. */
export const migrations = [
  Inventory1798156800000,
  ClusterSets1798200000000,
  Backups1798300000000,
  Operations1798400000000,
  Inspections1798500000000,
  ContextSecrets1798600000000,
  Replicas1798700000000,
  Access1798800000000,
  Moves1798900000000,
  Lineage1799010000000,
  EtcdClaims1799020000000,
  FormerClusters1799040000000,
  JobClaims1799050000000,
  Placements1799060000000,
  PodDefaults1799070000000,
  ContinuousBackup1799080000000,
  Evacuations1799090000000,
  Users1799100000000,
];
