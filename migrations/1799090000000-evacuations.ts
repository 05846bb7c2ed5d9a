import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  -- The last evacuation of each context.
  CREATE TABLE evacuations (
    context text COLLATE "C" PRIMARY KEY REFERENCES contexts ON DELETE CASCADE,
    request jsonb NOT NULL,
    database_identity text,
    is_cancelled boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL,
    completed_at timestamptz
  );
  CREATE TABLE evacuees (
    context text COLLATE "C" NOT NULL REFERENCES evacuations ON DELETE CASCADE,
    place integer NOT NULL,
    state jsonb NOT NULL,
    PRIMARY KEY (context, place)
  );`;

export class Evacuations1799090000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE evacuees, evacuations');
  }
}
