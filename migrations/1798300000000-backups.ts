import type { MigrationInterface, QueryRunner } from 'typeorm';

const DECLARED_COLUMNS = `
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
  UNIQUE (namespace, name)`;

const EVENT_SUBJECTS = ['clusters', 'backups', 'backup_schedules', 'restores'];

const SCHEMA = `
  ALTER TABLE clusters ADD COLUMN last_backup jsonb, ADD COLUMN restore jsonb;

  CREATE TABLE backup_schedules (
    ${DECLARED_COLUMNS},
    owner_uid uuid UNIQUE REFERENCES clusters ON DELETE CASCADE,
    next_run_at timestamptz,
    next_drill_at timestamptz,
    last_run jsonb,
    last_good jsonb,
    last_drill jsonb
  );
  CREATE INDEX ON backup_schedules (next_run_at);
  CREATE INDEX ON backup_schedules (next_drill_at);

  -- A backup outlives its cluster, so cluster_uid is no foreign key.
  CREATE TABLE backups (
    ${DECLARED_COLUMNS},
    schedule_uid uuid REFERENCES backup_schedules ON DELETE SET NULL,
    cluster_uid uuid,
    source text NOT NULL,
    final_for_generation integer,
    object_url text NOT NULL,
    phase text NOT NULL,
    unfinished boolean NOT NULL,
    work jsonb NOT NULL,
    progress jsonb,
    facts jsonb,
    taken_at timestamptz,
    flag jsonb,
    drill jsonb
  );
  CREATE INDEX ON backups (schedule_uid, taken_at);
  CREATE INDEX ON backups (cluster_uid, taken_at);
  CREATE INDEX ON backups (namespace, source, taken_at);
  CREATE INDEX ON backups (schedule_uid) WHERE unfinished;
  CREATE INDEX ON backups (uid) WHERE deletion_requested_at IS NOT NULL;

  CREATE TABLE restores (
    ${DECLARED_COLUMNS},
    backup_uid uuid,
    cluster_uid uuid,
    is_drill boolean NOT NULL,
    phase text NOT NULL,
    work jsonb NOT NULL,
    progress jsonb
  );

  -- An event is now about a row of one of several tables, which one foreign key cannot say.
  ALTER TABLE events DROP CONSTRAINT events_cluster_uid_fkey;
  ALTER TABLE events RENAME cluster_uid TO subject_uid;
  CREATE FUNCTION delete_events() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      DELETE FROM events WHERE subject_uid = OLD.uid;
      RETURN NULL;
    END $$;
  ${EVENT_SUBJECTS.map(
    (table) => `CREATE TRIGGER delete_events AFTER DELETE ON ${table} FOR EACH ROW EXECUTE FUNCTION delete_events();`,
  ).join('\n')}
`;

export class Backups1798300000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE restores, backups, backup_schedules;
      DROP FUNCTION delete_events CASCADE;
      DELETE FROM events WHERE subject_uid NOT IN (SELECT uid FROM clusters);
      ALTER TABLE events RENAME subject_uid TO cluster_uid;
      ALTER TABLE events ADD FOREIGN KEY (cluster_uid) REFERENCES clusters ON DELETE CASCADE;
      ALTER TABLE clusters DROP COLUMN last_backup, DROP COLUMN restore;
    `);
  }
}
