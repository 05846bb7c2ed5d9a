import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ContextSecrets1798600000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query("ALTER TABLE contexts ADD COLUMN origin text NOT NULL DEFAULT 'api', ADD COLUMN secret jsonb");
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE contexts DROP COLUMN origin, DROP COLUMN secret');
  }
}
