import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
  CREATE TABLE tokens (
    name text COLLATE "C" PRIMARY KEY,
    digest bytea NOT NULL UNIQUE,
    role text NOT NULL,
    namespaces text[],
    read_keys boolean NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    last_used_at timestamptz
  );

  CREATE TABLE audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    time timestamptz NOT NULL,
    actor text NOT NULL,
    address text,
    action text NOT NULL,
    kind text,
    namespace text COLLATE "C",
    name text,
    detail text,
    outcome text NOT NULL
  );
  CREATE INDEX ON audit (time);
  CREATE INDEX ON audit (namespace, id);
`;

export class Access1798800000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE audit, tokens');
  }
}
