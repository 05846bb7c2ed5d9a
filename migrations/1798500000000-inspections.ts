import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE findings (
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    type text NOT NULL,
    severity text NOT NULL,
    known_severity text,
    message text NOT NULL,
    remedy text NOT NULL,
    members jsonb NOT NULL,
    details jsonb,
    failures integer NOT NULL,
    since timestamptz NOT NULL,
    unwell_since timestamptz,
    checked_at timestamptz NOT NULL,
    PRIMARY KEY (cluster_uid, type)
  ) WITH (fillfactor = 70);

  ALTER TABLE backup_schedules ADD COLUMN retimed_at timestamptz;
  CREATE INDEX schedules_by_cluster ON backup_schedules (namespace, (spec #>> '{backupTemplate,source,cluster}'));

  CREATE TABLE history (
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    time timestamptz NOT NULL,
    db_size bigint,
    db_size_in_use bigint,
    quota bigint,
    revision bigint,
    revisions bigint NOT NULL,
    step integer NOT NULL,
    healthy integer NOT NULL,
    degraded integer NOT NULL,
    unavailable integer NOT NULL,
    unknown integer NOT NULL,
    leader_changes integer NOT NULL,
    latency_polls integer NOT NULL,
    latency_sum real NOT NULL,
    seconds real NOT NULL,
    fsync real,
    commit real,
    peer real,
    leader text,
    PRIMARY KEY (cluster_uid, step, time)
  );

  CREATE TABLE alerts (
    subject text NOT NULL,
    type text NOT NULL,
    severity text NOT NULL,
    content jsonb NOT NULL,
    PRIMARY KEY (subject, type)
  );

  CREATE TABLE notifications (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    content jsonb NOT NULL,
    created_at timestamptz NOT NULL
  );
`;

export class Inspections1798500000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE notifications, alerts, history, findings;
      DROP INDEX schedules_by_cluster;
      ALTER TABLE backup_schedules DROP COLUMN retimed_at;
    `);
  }
}
