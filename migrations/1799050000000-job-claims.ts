import type { MigrationInterface, QueryRunner } from 'typeorm';

// A hub of 0.1.0 claims no jobs and cannot read placements, so it must never work on this schema. In a rolling upgrade
// the table's lock keeps it from renewing its lease, and the new column keeps it from getting another.
const SCHEMA = `
  ALTER TABLE replicas ADD COLUMN claims_jobs boolean NOT NULL DEFAULT false;
  ALTER TABLE replicas ALTER COLUMN claims_jobs DROP DEFAULT;
  SELECT pg_sleep_until(max(expires_at)) FROM replicas;`;

export class JobClaims1799050000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE replicas DROP COLUMN claims_jobs');
  }
}
