import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE former_clusters (
    namespace text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    cause text NOT NULL,
    ended_at timestamptz NOT NULL,
    cluster_uid uuid,
    spec jsonb,
    PRIMARY KEY (namespace, name)
  );
  INSERT INTO former_clusters (namespace, name, cause, ended_at)
    SELECT namespace, name, 'Deleted', max(time) FROM audit
    WHERE action = 'delete' AND kind = 'EtcdCluster' AND outcome = 'Succeeded' AND namespace IS NOT NULL AND name IS NOT NULL
    GROUP BY namespace, name;

  CREATE INDEX restores_cluster_name ON restores (namespace, (spec #>> '{clusterTemplate,clusterName}'));

  CREATE TABLE unconfirmed (
    id text PRIMARY KEY,
    kind text NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL
  );`;

export class FormerClusters1799040000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE former_clusters, unconfirmed; DROP INDEX restores_cluster_name;');
  }
}
