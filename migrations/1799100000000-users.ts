import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE etcd_users (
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
    cluster text COLLATE "C" NOT NULL,
    account jsonb,
    sealed_keys bytea NOT NULL,
    rotation jsonb,
    secrets jsonb NOT NULL,
    report jsonb,
    UNIQUE (namespace, name)
  );
  CREATE INDEX ON etcd_users (namespace, cluster);

  -- A row outlives its user and its cluster, since any backup from before can bring the login back.
  CREATE TABLE revoked_logins (
    namespace text COLLATE "C" NOT NULL,
    cluster text COLLATE "C" NOT NULL,
    username text COLLATE "C" NOT NULL,
    is_certified boolean NOT NULL,
    ends_at timestamptz NOT NULL,
    PRIMARY KEY (namespace, cluster, username)
  );
`;

export class Users1799100000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE revoked_logins, etcd_users');
  }
}
