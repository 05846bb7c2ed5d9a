import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A hub of 0.1.0 runs jobs without claiming them, and goes on doing so until a rolling upgrade has replaced it. */
export class JobClaims1799050000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE replicas ADD COLUMN claims_jobs boolean NOT NULL DEFAULT false');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE replicas DROP COLUMN claims_jobs');
  }
}
