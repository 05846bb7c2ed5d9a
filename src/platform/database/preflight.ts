import type pg from 'pg';
import { codeOf, messageOf, StartupError } from '../../lib/errors.js';
import { sentence } from '../../lib/words.js';
import { MIGRATION_LOCK } from './locks.js';
import { attemptsFor, PostgresClient } from './postgres-client.js';
import { SESSION_NAME } from './session-name.js';

const TIMEOUT_MS = 10_000;

const SURVEY = `
  SELECT quote_ident(current_user) AS user, quote_ident(current_database()) AS database,
    has_database_privilege(current_database(), 'CREATE') AS "mayCreateSchemas",
    coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AS "mayCreateTables",
    to_regclass('database_identity') IS NOT NULL AS "seesTables",
    (SELECT min(relnamespace::regnamespace::text) FROM pg_class WHERE relname = 'database_identity') AS "schemaOfTables"`;

interface Survey {
  user: string;
  database: string;
  mayCreateSchemas: boolean;
  mayCreateTables: boolean;
  seesTables: boolean;
  schemaOfTables: string | null;
}

function remedyFor(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return 'Use a host name that the certificate has, or sslmode=verify-ca, which checks only the CA.';
  if (/CERT|SIGNATURE/.test(code))
    return "Give the server's CA as sslrootcert=FILE in ETCDHUB_DATABASE_URL, or as the chart's database.ca.";
  if (/no encryption|SSL required|not support SSL/.test(messageOf(error)))
    return 'Check the sslmode in ETCDHUB_DATABASE_URL.';
  return 'Check ETCDHUB_DATABASE_URL.';
}

/** A refusal of one choice of TLS makes the next `PostgresClient` try the other. */
async function connect(url: string): Promise<pg.Client> {
  const attempts = attemptsFor(url);
  const errors: unknown[] = [];
  for (let tried: string | undefined; errors.length < attempts.length && attempts[0] !== tried;) {
    [tried] = attempts;
    try {
      const deadlines = { connectionTimeoutMillis: TIMEOUT_MS, query_timeout: TIMEOUT_MS };
      const client = new PostgresClient({ connectionString: url, application_name: SESSION_NAME, ...deadlines });
      await client.on('error', () => undefined).connect();
      return client;
    } catch (error) {
      errors.push(error);
    }
  }
  const error = errors.find((one) => !messageOf(one).includes('does not support SSL')) ?? errors[0];
  throw new StartupError(`Cannot connect to Postgres: ${sentence(messageOf(error))} ${remedyFor(error)}`);
}

/** Two open sessions share a backend only behind a pooler that pools transactions. A `SET` pins an RDS Proxy session. */
async function checkSessionsAreKept(url: string, first: pg.Client): Promise<void> {
  const backendOf = async (client: pg.Client): Promise<unknown> => {
    await client.query('SET client_min_messages = notice');
    return (await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid')).rows[0]?.pid;
  };
  const second = await connect(url);
  try {
    if ((await backendOf(first)) !== (await backendOf(second))) return;
  } finally {
    await second.end();
  }
  throw new StartupError(
    'ETCDHUB_DATABASE_URL leads to a pooler that does not keep sessions, and the hub needs LISTEN and advisory locks. ' +
      "Set the pooler's pool_mode to session, or connect to Postgres itself.",
  );
}

/** From Postgres 15, only the database's owner may create tables in `public`. Another user gets a schema of its name. */
async function ensureSchema(client: pg.Client): Promise<void> {
  const [survey] = (await client.query<Survey>(SURVEY)).rows;
  if (!survey || survey.seesTables) return;
  const { user, database, schemaOfTables } = survey;
  if (schemaOfTables) {
    throw new StartupError(
      `The hub's tables are in the schema ${schemaOfTables}, which the user ${user} does not see. Connect as their owner, ` +
        `or make ${user} a member of that role and run: ALTER ROLE ${user} SET search_path = ${schemaOfTables}`,
    );
  }
  if (!survey.mayCreateSchemas) {
    throw new StartupError(
      `The user ${user} may not create the hub's schemas. As the database's owner, run: GRANT CREATE ON DATABASE ${database} TO ${user}`,
    );
  }
  if (survey.mayCreateTables) return;
  await client.query(
    `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK.join(', ')}); CREATE SCHEMA IF NOT EXISTS AUTHORIZATION CURRENT_USER`,
  );
}

/** Finds a way to connect and a schema for the tables, or throws a `StartupError` that says what to change. */
export async function preflight(url: string): Promise<void> {
  const client = await connect(url);
  try {
    await checkSessionsAreKept(url, client);
    await ensureSchema(client);
  } finally {
    await client.end();
  }
}
