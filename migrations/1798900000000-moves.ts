import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  ALTER TABLE clusters ADD COLUMN declared_spec jsonb, ADD COLUMN other_placement jsonb;
  CREATE INDEX clusters_other_context ON clusters ((other_placement #>> '{spec,context}'))
    WHERE other_placement IS NOT NULL;
  ALTER TABLE peers ADD COLUMN bridge jsonb;
  ALTER TABLE operations ADD COLUMN resumed boolean NOT NULL DEFAULT false;`;

export class Moves1798900000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE clusters DROP COLUMN declared_spec, DROP COLUMN other_placement;
      ALTER TABLE peers DROP COLUMN bridge;
      ALTER TABLE operations DROP COLUMN resumed;`);
  }
}
