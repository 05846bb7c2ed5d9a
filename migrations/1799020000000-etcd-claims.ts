import type { MigrationInterface, QueryRunner } from 'typeorm';

const GRANTED_TABLES = ['clusters', 'cluster_sets', 'backups', 'backup_schedules'];

const SCHEMA = `
  CREATE TABLE etcd_claims (
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    namespace text NOT NULL,
    cluster_id text NOT NULL,
    place text NOT NULL,
    label text NOT NULL,
    shared_with text[] NOT NULL,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (cluster_uid, cluster_id, place)
  );
  CREATE INDEX claims_by_id ON etcd_claims (cluster_id);
  CREATE INDEX claims_by_label ON etcd_claims (label);

  CREATE TABLE etcd_grants (
    uid uuid PRIMARY KEY,
    ways jsonb NOT NULL,
    cluster_id text
  );

  CREATE FUNCTION delete_etcd_grant() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN DELETE FROM etcd_grants WHERE uid = OLD.uid; RETURN NULL; END $$;
  ${GRANTED_TABLES.map(
    (table) =>
      `CREATE TRIGGER delete_etcd_grant AFTER DELETE ON ${table} FOR EACH ROW EXECUTE FUNCTION delete_etcd_grant();`,
  ).join('\n')}

  -- Whatever in a spec, at any depth, says where an etcd is.
  CREATE FUNCTION ways_to_etcd(spec jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_path_query_array(spec, 'strict $.**.connection.endpoints[*]', '{}', true)
      || jsonb_path_query_array(spec, 'strict $.**.connection.addressMap', '{}', true)
      || jsonb_path_query_array(spec, 'strict $.**.connection.pods.selector', '{}', true)
      || jsonb_path_query_array(spec, 'strict $.**.source.clusterURL', '{}', true) $$;

  -- Stores a claim and gives NULL, or gives the clusters of other namespaces that have this ID and are not yet cleared.
  -- As one statement, it holds its lock for no round trip.
  CREATE FUNCTION claim_etcd(
    claimant uuid, home text, id text, at_place text, by_label text, cleared uuid[], beside text[]
  ) RETURNS uuid[] LANGUAGE plpgsql AS $$
  DECLARE
    rivals uuid[];
  BEGIN
    PERFORM FROM clusters WHERE uid = claimant FOR KEY SHARE;
    UPDATE etcd_grants SET cluster_id = id
    WHERE uid = (SELECT uid FROM etcd_grants WHERE uid = claimant AND cluster_id IS NULL FOR UPDATE SKIP LOCKED);
    IF EXISTS (SELECT FROM etcd_claims WHERE (cluster_uid, cluster_id, place) = (claimant, id, at_place)) THEN
      RETURN NULL;
    END IF;
    PERFORM pg_advisory_xact_lock(x'65746364'::int, 5);
    IF at_place <> 'managed'
      AND NOT EXISTS (SELECT FROM etcd_claims WHERE (namespace, cluster_id, place) = (home, id, at_place)) THEN
      SELECT array_agg(cluster_uid) INTO rivals FROM (
        SELECT cluster_uid FROM etcd_claims WHERE cluster_id = id AND namespace <> home AND cluster_uid <> ALL (cleared)
        GROUP BY cluster_uid HAVING NOT bool_or(home = ANY (shared_with))) AS others;
      IF rivals IS NOT NULL THEN RETURN rivals; END IF;
    END IF;
    INSERT INTO etcd_claims (cluster_uid, namespace, cluster_id, place, label, shared_with)
    SELECT uid, home, id, at_place, by_label,
      beside || ARRAY(SELECT DISTINCT unnest(shared_with) FROM etcd_claims WHERE (namespace, cluster_id) = (home, id))
    FROM clusters WHERE uid = claimant
    ON CONFLICT DO NOTHING;
    -- A cluster has one etcd, or two around a move. Of the places, the first says how old its claim is.
    DELETE FROM etcd_claims WHERE cluster_uid = claimant AND CASE
      WHEN cluster_id <> id THEN (SELECT other_placement IS NULL FROM clusters WHERE uid = claimant)
      ELSE serial IN (
        SELECT serial FROM etcd_claims WHERE (cluster_uid, cluster_id) = (claimant, id)
          AND serial > (SELECT min(serial) FROM etcd_claims WHERE (cluster_uid, cluster_id) = (claimant, id))
        ORDER BY serial DESC OFFSET 256)
      END;
    RETURN NULL;
  END $$;
`;

/** Nothing says who declared what is stored already, so it keeps the etcd that it has. */
const STORED = `
  INSERT INTO etcd_grants (uid, ways, cluster_id)
  SELECT * FROM (
    SELECT uid, ways_to_etcd(coalesce(declared_spec, spec)) AS ways,
      coalesce(other_placement ->> 'clusterId', detail ->> 'clusterId')
    FROM clusters LEFT JOIN readings ON cluster_uid = uid
    UNION ALL SELECT uid, ways_to_etcd(spec), NULL FROM cluster_sets
    UNION ALL SELECT uid, ways_to_etcd(spec), NULL FROM backup_schedules
    UNION ALL SELECT uid, ways_to_etcd(spec), NULL FROM backups WHERE unfinished) AS declared
  WHERE ways <> '[]';

  WITH held AS (
    SELECT uid, namespace, created_at, id FROM clusters JOIN readings ON cluster_uid = uid,
      unnest(ARRAY[detail ->> 'clusterId', other_placement ->> 'clusterId']) AS id
    WHERE id IS NOT NULL)
  INSERT INTO etcd_claims (cluster_uid, namespace, cluster_id, place, label, shared_with)
  SELECT uid, namespace, id, 'unknown', '', array_remove(namespaces, namespace::text)
  FROM held JOIN (SELECT id, array_agg(DISTINCT namespace::text) AS namespaces FROM held GROUP BY id) AS holders USING (id)
  ORDER BY created_at
  ON CONFLICT DO NOTHING;
`;

export class EtcdClaims1799020000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
    await runner.query(STORED);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION claim_etcd, ways_to_etcd, delete_etcd_grant CASCADE;
      DROP TABLE etcd_claims, etcd_grants;
    `);
  }
}
