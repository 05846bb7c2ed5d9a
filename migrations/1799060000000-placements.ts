import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE placements (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    role text NOT NULL,
    provider text NOT NULL,
    -- A placement outlives a context that is removed by force, so this is no foreign key.
    context text COLLATE "C",
    target_namespace text COLLATE "C",
    -- The home runs the cluster's own spec.
    spec jsonb CHECK ((spec IS NULL) = (role = 'Home')),
    state jsonb NOT NULL DEFAULT '{}'
  );
  CREATE INDEX placements_by_cluster ON placements (cluster_uid);
  CREATE INDEX placements_by_place ON placements (context, target_namespace);
  CREATE UNIQUE INDEX one_home ON placements (cluster_uid) WHERE role = 'Home';

  ALTER TABLE peers ADD COLUMN placement_id uuid REFERENCES placements ON DELETE SET NULL;
  CREATE INDEX peers_by_placement ON peers (placement_id);

  -- The cluster's row names its home too, for lists and filters. This keeps the two in step.
  CREATE FUNCTION place_home() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO placements (cluster_uid, role, provider, context, target_namespace)
    VALUES (NEW.uid, 'Home', NEW.provider, NEW.context, NEW.target_namespace)
    ON CONFLICT (cluster_uid) WHERE role = 'Home'
    DO UPDATE SET provider = NEW.provider, context = NEW.context, target_namespace = NEW.target_namespace;
    RETURN NULL;
  END $$;
  CREATE TRIGGER place_home AFTER INSERT OR UPDATE OF provider, context, target_namespace ON clusters
    FOR EACH ROW EXECUTE FUNCTION place_home();`;

// 0.1.0 stored the peers of a copy and of a source as Gone, and listed their ordinals in the other placement.
const STORED = `
  INSERT INTO placements (cluster_uid, role, provider, context, target_namespace)
  SELECT uid, 'Home', provider, context, target_namespace FROM clusters;

  INSERT INTO placements (cluster_uid, role, provider, context, target_namespace, spec, state)
  SELECT uid, other ->> 'role', other #>> '{spec,provider}', other #>> '{spec,context}',
    other #>> '{spec,targetNamespace}', other -> 'spec', other - 'role' - 'spec'
  FROM (SELECT uid, other_placement AS other FROM clusters WHERE other_placement IS NOT NULL) AS moving;

  UPDATE peers SET placement_id = placements.id FROM placements
  WHERE placements.cluster_uid = peers.cluster_uid AND role = 'Home';

  UPDATE peers SET placement_id = placements.id FROM placements
  WHERE placements.cluster_uid = peers.cluster_uid AND role = 'Bridged' AND placements.context = peers.context;

  UPDATE peers SET placement_id = placements.id, state = CASE WHEN placements.state ? 'stopped' THEN 'Gone' ELSE 'Joined' END
  FROM placements
  WHERE placements.cluster_uid = peers.cluster_uid AND placements.state -> 'ordinals' @> to_jsonb(ordinal);

  UPDATE placements SET state = state - 'ordinals' WHERE role <> 'Home';
  ALTER TABLE clusters DROP COLUMN other_placement;`;

const UNDO = `
  ALTER TABLE clusters ADD COLUMN other_placement jsonb;
  CREATE INDEX clusters_other_context ON clusters ((other_placement #>> '{spec,context}'))
    WHERE other_placement IS NOT NULL;
  UPDATE clusters SET other_placement = placements.state || jsonb_build_object('role', role, 'spec', placements.spec,
    'ordinals', ARRAY(SELECT ordinal FROM peers WHERE placement_id = placements.id AND state <> 'Gone'))
  FROM placements WHERE cluster_uid = uid AND role <> 'Home';
  UPDATE peers SET state = 'Gone' FROM placements WHERE placement_id = placements.id AND role IN ('Target', 'Source');
  ALTER TABLE peers DROP COLUMN placement_id;
  DROP FUNCTION place_home CASCADE;
  DROP TABLE placements;`;

/** How `claim_etcd` asks whether a cluster has only its home, before this migration and after it. */
const ONLY_HOME = {
  before: '(SELECT other_placement IS NULL FROM clusters WHERE uid = claimant)',
  after: "NOT EXISTS (SELECT FROM placements WHERE placements.cluster_uid = claimant AND role <> 'Home')",
};

async function editClaimFunction(runner: QueryRunner, from: string, to: string): Promise<void> {
  const sql = "SELECT replace(pg_get_functiondef('claim_etcd'::regproc), $1, $2) AS definition";
  const [{ definition }] = (await runner.query(sql, [from, to])) as [{ definition: string }];
  await runner.query(definition);
}

export class Placements1799060000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
    await runner.query(STORED);
    await editClaimFunction(runner, ONLY_HOME.before, ONLY_HOME.after);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(UNDO);
    await editClaimFunction(runner, ONLY_HOME.after, ONLY_HOME.before);
  }
}
