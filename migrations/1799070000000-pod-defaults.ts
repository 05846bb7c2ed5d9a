import type { MigrationInterface, QueryRunner } from 'typeorm';

export class PodDefaults1799070000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query("ALTER TABLE peers ADD COLUMN pod_defaults jsonb NOT NULL DEFAULT '{}'");
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE peers DROP COLUMN pod_defaults');
  }
}
