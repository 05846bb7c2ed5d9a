import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  ALTER TABLE clusters ADD COLUMN operation jsonb;
  ALTER TABLE peers ADD COLUMN retirement jsonb;

  CREATE TABLE operations (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    uid uuid NOT NULL UNIQUE,
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    namespace text NOT NULL,
    cluster_name text NOT NULL,
    generation integer NOT NULL,
    type text NOT NULL,
    request jsonb NOT NULL,
    automatic boolean NOT NULL,
    phase text NOT NULL,
    warnings jsonb NOT NULL,
    steps jsonb NOT NULL,
    message text NOT NULL,
    outcome jsonb,
    progress jsonb,
    cancel_requested boolean NOT NULL,
    created_at timestamptz NOT NULL,
    completed_at timestamptz
  );
  CREATE INDEX ON operations (cluster_uid, id);
  CREATE UNIQUE INDEX one_operation_at_a_time ON operations (cluster_uid) WHERE completed_at IS NULL;
`;

export class Operations1798400000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE operations;
      ALTER TABLE peers DROP COLUMN retirement;
      ALTER TABLE clusters DROP COLUMN operation;
    `);
  }
}
