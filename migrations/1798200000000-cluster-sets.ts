import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE cluster_sets (
    uid uuid PRIMARY KEY,
    namespace text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    labels jsonb NOT NULL,
    annotations jsonb NOT NULL,
    origin text NOT NULL,
    resource_version bigint NOT NULL,
    created_at timestamptz NOT NULL,
    resource_uid text,
    resource_kind text,
    generation integer NOT NULL,
    spec jsonb NOT NULL,
    deletion_requested_at timestamptz,
    UNIQUE (namespace, name)
  );

  ALTER TABLE clusters
    ADD COLUMN resource_kind text,
    ADD COLUMN set_uid uuid REFERENCES cluster_sets,
    ADD COLUMN set_state jsonb;
  CREATE INDEX ON clusters (set_uid) WHERE set_uid IS NOT NULL;
  UPDATE clusters SET resource_kind = 'etcdclusters.etcdhub.dev' WHERE origin = 'resource';
`;

export class ClusterSets1798200000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      UPDATE clusters SET origin = 'api' WHERE origin = 'set';
      ALTER TABLE clusters DROP COLUMN resource_kind, DROP COLUMN set_uid, DROP COLUMN set_state;
      DROP TABLE cluster_sets;
    `);
  }
}
