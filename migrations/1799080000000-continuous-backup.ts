import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE backup_policies (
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
    coverage jsonb,
    UNIQUE (namespace, name)
  );

  ALTER TABLE backup_schedules
    ADD COLUMN policy_uid uuid REFERENCES backup_policies ON DELETE CASCADE,
    ADD COLUMN secret_namespace text,
    ADD COLUMN log_trouble text,
    ADD COLUMN log_scan jsonb;
  CREATE INDEX ON backup_schedules (policy_uid) WHERE policy_uid IS NOT NULL;
  CREATE INDEX ON backup_schedules (uid) WHERE spec ? 'continuous';
  ALTER TABLE backups ADD COLUMN secret_namespace text;
  CREATE INDEX ON backups (secret_namespace) WHERE secret_namespace IS NOT NULL;

  -- A window outlives its cluster and its schedule, so neither is a foreign key. Its end is rewritten every few seconds.
  CREATE TABLE recovery_windows (
    uid uuid PRIMARY KEY,
    namespace text COLLATE "C" NOT NULL,
    cluster text COLLATE "C" NOT NULL,
    cluster_uid uuid,
    schedule_uid uuid NOT NULL,
    secret_namespace text,
    url text NOT NULL,
    access jsonb NOT NULL,
    manifest jsonb NOT NULL,
    packing text,
    length text NOT NULL,
    created_at timestamptz NOT NULL,
    first_segment integer NOT NULL,
    head jsonb NOT NULL,
    to_time text COLLATE "C" NOT NULL,
    auth_state text,
    base_wanted_at timestamptz,
    proof jsonb NOT NULL,
    is_proof_due boolean NOT NULL,
    ending jsonb
  ) WITH (fillfactor = 50);
  CREATE INDEX ON recovery_windows (namespace, cluster);
  CREATE INDEX ON recovery_windows (schedule_uid);
  CREATE UNIQUE INDEX ON recovery_windows (schedule_uid) WHERE ending IS NULL;

  CREATE TABLE window_bases (
    window_uid uuid NOT NULL REFERENCES recovery_windows ON DELETE CASCADE,
    backup_uid uuid NOT NULL,
    record jsonb NOT NULL,
    taken_at timestamptz NOT NULL,
    is_stored boolean NOT NULL,
    is_damaged boolean NOT NULL,
    PRIMARY KEY (window_uid, backup_uid)
  );
  CREATE INDEX ON window_bases (window_uid, taken_at);
  CREATE INDEX ON window_bases (backup_uid);

  CREATE TABLE window_activity (
    window_uid uuid NOT NULL REFERENCES recovery_windows ON DELETE CASCADE,
    minute timestamptz NOT NULL,
    puts integer NOT NULL,
    deletes integer NOT NULL,
    PRIMARY KEY (window_uid, minute)
  );
`;

export class ContinuousBackup1799080000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE window_activity, window_bases, recovery_windows;
      ALTER TABLE backups DROP COLUMN secret_namespace;
      DELETE FROM backup_schedules WHERE policy_uid IS NOT NULL;
      DROP INDEX backup_schedules_uid_idx;
      ALTER TABLE backup_schedules
        DROP COLUMN policy_uid, DROP COLUMN secret_namespace, DROP COLUMN log_trouble, DROP COLUMN log_scan;
      DROP TABLE backup_policies;
    `);
  }
}
