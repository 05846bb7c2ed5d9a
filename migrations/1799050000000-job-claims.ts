import type { MigrationInterface, QueryRunner } from 'typeorm';

// A hub of 0.1.0 runs jobs without claiming them, so the two must never work side by side. In a rolling upgrade, the
// old hub can neither renew nor get a lease while a later hub has one. It still serves the API.
const SCHEMA = `
  ALTER TABLE replicas ADD COLUMN claims_jobs boolean NOT NULL DEFAULT false;

  CREATE FUNCTION yield_to_later_hubs() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    IF EXISTS (SELECT FROM replicas WHERE claims_jobs AND expires_at > clock_timestamp()) THEN
      RAISE 'a later release of etcdhub has taken over the work';
    END IF;
    RETURN NEW;
  END $$;

  CREATE TRIGGER yield_to_later_hubs BEFORE INSERT OR UPDATE ON replicas
    FOR EACH ROW WHEN (NOT NEW.claims_jobs) EXECUTE FUNCTION yield_to_later_hubs();`;

export class JobClaims1799050000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION yield_to_later_hubs CASCADE; ALTER TABLE replicas DROP COLUMN claims_jobs');
  }
}
