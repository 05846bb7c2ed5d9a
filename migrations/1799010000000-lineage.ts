import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  ALTER TABLE clusters ADD COLUMN lineage jsonb, ADD COLUMN last_drill jsonb;
  ALTER TABLE backups ADD COLUMN lineage text GENERATED ALWAYS AS (facts ->> 'lineage') STORED;
  CREATE INDEX ON backups (lineage, taken_at);
  ALTER TABLE backup_schedules ADD COLUMN cluster_missing boolean NOT NULL DEFAULT false;

  -- A landmark outlives its cluster, so cluster_uid is no foreign key.
  CREATE TABLE landmarks (
    cluster_uid uuid NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    lineage jsonb NOT NULL,
    lineage_id text GENERATED ALWAYS AS (lineage ->> 'id') STORED,
    landmark jsonb NOT NULL,
    seen_at timestamptz NOT NULL,
    PRIMARY KEY (cluster_uid, lineage_id)
  );
  CREATE INDEX ON landmarks (namespace, name);
  CREATE INDEX ON landmarks (namespace, (landmark ->> 'clusterId'));
`;

const isoTime = (time: string): string => `to_char(${time} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

const lastGoodOf = (lineage: string): string => `(
  SELECT jsonb_build_object('name', name, 'time', ${isoTime('taken_at')}) FROM backups
  WHERE backups.lineage = ${lineage} AND phase = 'Completed' AND flag IS NULL AND deletion_requested_at IS NULL
  ORDER BY taken_at DESC LIMIT 1)`;

/**
 * The backups that are there fall into lineages wherever the cluster ID changed or the revision went back, unless a move
 * or a recovery switched the data over in between. A cluster's latest lineage has the cluster's UID.
 * A running backup that has its facts counts too, since it may complete without another look at its cluster.
 */
const LINEAGES = `
  CREATE TEMPORARY TABLE switches ON COMMIT DROP AS
    SELECT cluster_uid, (step ->> 'startTime')::timestamptz AS time FROM operations, jsonb_array_elements(steps) AS step
    WHERE type IN ('Move', 'RecoverQuorum') AND step ->> 'action' = 'Switch' AND step ? 'startTime';

  CREATE TEMPORARY TABLE runs ON COMMIT DROP AS
    WITH taken AS (
      SELECT uid, cluster_uid, facts, (facts ->> 'snapshotTime')::timestamptz AS taken_at,
        coalesce(cluster_uid::text, namespace || ' ' || source) AS holder
      FROM backups WHERE facts IS NOT NULL AND (phase = 'BackingUp' OR phase = 'Completed' AND work ? 'committed')
    ), neighbours AS (
      SELECT *, lead(facts) OVER line AS next, lead(taken_at) OVER line AS next_at FROM taken
      WINDOW line AS (PARTITION BY holder ORDER BY taken_at)
    ), ends AS (
      SELECT *, CASE
        WHEN EXISTS (SELECT FROM switches WHERE switches.cluster_uid = neighbours.cluster_uid AND time BETWEEN taken_at AND next_at)
          THEN NULL
        WHEN next -> 'clusterId' <> facts -> 'clusterId'
          THEN format('its cluster ID went from %s to %s', facts ->> 'clusterId', next ->> 'clusterId')
        WHEN next -> 'revision' < facts -> 'revision'
          THEN format('its revision went back from %s to %s', facts ->> 'revision', next ->> 'revision')
        END AS cause
      FROM neighbours
    ), counted AS (
      SELECT *, count(cause) OVER (PARTITION BY holder ORDER BY taken_at DESC) AS age FROM ends
    )
    SELECT *, coalesce(
      CASE WHEN age = 0 THEN cluster_uid END,
      left(encode(sha256(convert_to(holder || ' ' || age, 'UTF8')), 'hex'), 32)::uuid)::text AS lineage_id
    FROM counted;

  UPDATE backups SET facts = backups.facts || jsonb_build_object('lineage', lineage_id) FROM runs WHERE runs.uid = backups.uid;

  INSERT INTO landmarks (cluster_uid, namespace, name, lineage, landmark, seen_at)
  SELECT runs.cluster_uid, namespace, source, jsonb_build_object('id', lineage_id), jsonb_build_object(
    'clusterId', runs.facts -> 'clusterId',
    'revision', coalesce(runs.facts -> 'keysCountedAt', runs.facts -> 'revision'),
    'sample', jsonb_build_object('keyCount', runs.facts -> 'keyCount')), runs.taken_at
  FROM runs JOIN backups USING (uid) WHERE next IS NULL AND runs.cluster_uid IS NOT NULL;

  UPDATE clusters SET lineage = jsonb_build_object('id', uid, 'since', ${isoTime('now()')})
  WHERE EXISTS (
    SELECT FROM switches LEFT JOIN landmarks USING (cluster_uid)
    WHERE cluster_uid = clusters.uid AND time > coalesce(seen_at, '-infinity'));

  UPDATE clusters SET
    last_backup = ${lastGoodOf('clusters.uid::text')},
    lineage = coalesce(lineage, jsonb_build_object('id', clusters.uid)) || jsonb_strip_nulls(jsonb_build_object(
      'previous', jsonb_build_object(
        'id', lineage_id, 'endTime', ${isoTime('next_at')}, 'cause', cause, 'lastBackup', ${lastGoodOf('lineage_id')})))
  FROM runs WHERE runs.cluster_uid = clusters.uid AND age = 1 AND cause IS NOT NULL;

  UPDATE readings SET detail = detail || jsonb_build_object('reached', jsonb_build_object(
    'clusterId', detail -> 'clusterId', 'revision', detail #> '{lastQuorum,revision}'))
  WHERE detail ? 'lastQuorum' AND health IN ('Healthy', 'Degraded');
`;

const LAST_DRILLS = `
  UPDATE clusters SET last_drill = latest.summary FROM (
    SELECT DISTINCT ON (cluster_uid) cluster_uid,
      jsonb_build_object('phase', drill -> 'phase', 'backup', name, 'time', drill -> 'completionTime') AS summary
    FROM backups WHERE drill ? 'completionTime' ORDER BY cluster_uid, drill ->> 'completionTime' DESC) AS latest
  WHERE latest.cluster_uid = clusters.uid`;

export class Lineage1799010000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const sql of [SCHEMA, LINEAGES, LAST_DRILLS]) await runner.query(sql);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE landmarks;
      ALTER TABLE backup_schedules DROP COLUMN cluster_missing;
      ALTER TABLE backups DROP COLUMN lineage;
      ALTER TABLE clusters DROP COLUMN lineage, DROP COLUMN last_drill;
    `);
  }
}
