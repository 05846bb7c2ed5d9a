import type { MigrationInterface, QueryRunner } from 'typeorm';

// Names sort bytewise, so that lists and their pages are the same under every database locale.
const SCHEMA = `
  CREATE SEQUENCE resource_versions;

  CREATE TABLE encryption (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    salt bytea NOT NULL,
    key_check bytea NOT NULL
  );

  CREATE TABLE contexts (
    name text COLLATE "C" PRIMARY KEY,
    server text NOT NULL,
    labels jsonb NOT NULL,
    allowed_namespaces text[],
    sealed_kubeconfig bytea NOT NULL,
    kubeconfig_version bigint NOT NULL,
    identity text,
    status jsonb NOT NULL,
    stale_at timestamptz,
    created_at timestamptz NOT NULL
  );

  CREATE TABLE secrets (
    uid uuid PRIMARY KEY,
    namespace text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    labels jsonb NOT NULL,
    annotations jsonb NOT NULL,
    origin text NOT NULL,
    resource_version bigint NOT NULL,
    created_at timestamptz NOT NULL,
    type text NOT NULL,
    immutable boolean NOT NULL,
    keys text[] NOT NULL,
    sealed_data bytea NOT NULL,
    UNIQUE (namespace, name)
  );

  CREATE TABLE clusters (
    uid uuid PRIMARY KEY,
    namespace text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    labels jsonb NOT NULL,
    annotations jsonb NOT NULL,
    origin text NOT NULL,
    resource_version bigint NOT NULL,
    created_at timestamptz NOT NULL,
    resource_uid text,
    generation integer NOT NULL,
    spec jsonb NOT NULL,
    deletion_requested_at timestamptz,
    provider text NOT NULL,
    context text COLLATE "C" REFERENCES contexts,
    target_namespace text COLLATE "C",
    progress jsonb NOT NULL,
    UNIQUE (namespace, name),
    UNIQUE (context, target_namespace, name)
  );

  CREATE TABLE cluster_secrets (
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    name text NOT NULL,
    sealed_value bytea NOT NULL,
    PRIMARY KEY (cluster_uid, name)
  );

  CREATE TABLE peers (
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    ordinal integer NOT NULL,
    name text NOT NULL,
    context text NOT NULL,
    peer_url text NOT NULL,
    client_url text NOT NULL,
    spec jsonb NOT NULL,
    state text NOT NULL,
    bootstrap text NOT NULL,
    initial_cluster text[] NOT NULL,
    member_id text,
    provisioned boolean NOT NULL,
    PRIMARY KEY (cluster_uid, ordinal)
  );

  -- Every row is rewritten on every poll. The spare room lets Postgres do that within the page.
  CREATE TABLE readings (
    cluster_uid uuid PRIMARY KEY REFERENCES clusters ON DELETE CASCADE,
    health text NOT NULL,
    observed_at timestamptz NOT NULL,
    stale_at timestamptz NOT NULL,
    detail jsonb NOT NULL
  ) WITH (fillfactor = 50);

  CREATE TABLE events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cluster_uid uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    type text NOT NULL,
    reason text NOT NULL,
    message text NOT NULL,
    time timestamptz NOT NULL,
    published boolean NOT NULL
  );
  CREATE INDEX ON events (cluster_uid, id);
`;

export class Inventory1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE events, readings, peers, cluster_secrets, clusters, secrets, contexts, encryption;
      DROP SEQUENCE resource_versions;
    `);
  }
}
