import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE replicas (
    epoch integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id uuid NOT NULL UNIQUE,
    host text NOT NULL,
    pid integer NOT NULL,
    birth text,
    session_name text NOT NULL,
    version text NOT NULL,
    joined_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL
  ) WITH (fillfactor = 20);

  CREATE TABLE shards (
    number integer PRIMARY KEY,
    epoch integer REFERENCES replicas ON DELETE SET NULL
  );
  INSERT INTO shards (number) SELECT generate_series(0, 255);

  -- Whoever ends a lease takes this lock too, and so waits for the transactions that have passed the check.
  CREATE FUNCTION hold_lease(held_epoch integer, held_id uuid) RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    PERFORM pg_advisory_xact_lock_shared(1702126437, held_epoch);
    IF NOT EXISTS (SELECT FROM replicas WHERE id = held_id AND expires_at > clock_timestamp()) THEN
      RAISE EXCEPTION 'this hub has lost its lease' USING ERRCODE = 'EH001';
    END IF;
  END $$;

  CREATE TABLE database_identity (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    identity text NOT NULL
  );

  ALTER TABLE clusters
    ADD COLUMN mark integer NOT NULL DEFAULT 0,
    ADD COLUMN marked_state text,
    ADD COLUMN standing text;
`;

export class Replicas1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE clusters DROP COLUMN mark, DROP COLUMN marked_state, DROP COLUMN standing;
      DROP FUNCTION hold_lease;
      DROP TABLE database_identity, shards, replicas;
    `);
  }
}
