import { Pool } from 'undici';
import { BenchHub } from '../bench-hub.js';
import { msFor, numbersBelow, percentile, type Figure } from '../figures.js';
import type { Rig } from '../rig.js';

const [CLIENTS, PAGE] = [10, 100];

/** Copies the real cluster's rows as the hub would have left them, so that the hub finds nothing to do. */
const COPY = `
  WITH copies AS (
    INSERT INTO clusters SELECT (jsonb_populate_record(real, own || jsonb_build_object(
      'uid', gen_random_uuid(), 'context', 'site-' || n % $2,
      'progress', jsonb_set(progress, '{applied}', (progress -> 'applied') || own)))).*
    FROM clusters AS real, generate_series(1, $1::int - 1) AS n, jsonb_build_object(
      'namespace', 'team-' || n % 97, 'name', 'db-' || n,
      'labels', jsonb_build_object('tier', (ARRAY['gold', 'silver', 'bronze'])[1 + n % 3])) AS own
    RETURNING uid)
  INSERT INTO readings SELECT (jsonb_populate_record(real, jsonb_build_object('cluster_uid', uid))).*
  FROM readings AS real, copies`;

/** A filter as an API query and as an SQL condition. Each filter matches a full page. */
function filterFor(turn: number, contexts: number): [query: string, condition: string] {
  const context = `site-${turn % contexts}`;
  const text = "concat_ws(' ', namespace || '/' || name, context, detail ->> 'clusterId')";
  const filters: [string, string][] = [
    [`context=${context}`, `context = '${context}'`],
    [
      'labelSelector=tier%3Dgold&health=Healthy',
      "labels ->> 'tier' = 'gold' AND health = 'Healthy' AND stale_at >= now()",
    ],
    ['search=db-1', `strpos(${text}, 'db-1') > 0`],
  ];
  return filters[turn % filters.length]!;
}

/** Each client asks again as soon as it has its page. The first tenth of the pages only warms up. */
async function timePages(
  clients: number,
  pages: number,
  fetchPage: (turn: number) => Promise<unknown>,
): Promise<number[]> {
  const client = async (number: number) => {
    const times = [];
    for (const page of numbersBelow(pages)) times.push(await msFor(() => fetchPage(number + page * clients)));
    return times.slice(pages / 10);
  };
  return (await Promise.all(numbersBelow(clients).map(client))).flat();
}

/** One cluster is imported. The others are copies of its rows, and are polled only once an hour. */
export async function* list(rig: Rig): AsyncGenerator<Figure> {
  const { listed, contexts, pagesPerClient } = rig.scale;
  const standIn = await rig.startStandIn(contexts);
  const hub = await BenchHub.start(rig, { ETCDHUB_POLL_INTERVAL: '1h', ETCDHUB_RESYNC_INTERVAL: '24h' });
  await standIn.addContextsTo(hub);
  await standIn.importInto(hub, [0], () => 'direct');
  await hub.untilStatus('db-0', ({ conditions }) => conditions[0].status === 'True');
  await hub.process.stop();
  await hub.database.query(COPY, [listed, contexts]);
  await hub.database.query('ANALYZE');
  yield {
    name: `Start on ${listed} clusters, until ready`,
    value: (await msFor(() => hub.launch())) / 1000,
    unit: 's',
  };
  await hub.untilIdle();

  const pool = new Pool(hub.process.url, { connections: CLIENTS });
  rig.defer(() => pool.close());
  const fetchPage = async (turn: number) => {
    const path = `/api/v1/clusters?limit=${PAGE}&${filterFor(turn, contexts)[0]}`;
    const { statusCode, body } = await pool.request({ method: 'GET', path, headers: hub.headers });
    if (statusCode !== 200) throw new Error(await body.text());
    return body.arrayBuffer();
  };
  for (const turn of numbersBelow(3))
    if (JSON.parse(Buffer.from(await fetchPage(turn)).toString()).items.length !== PAGE)
      throw new Error(`${filterFor(turn, contexts)[0]} does not fill a page.`);
  const queryPage = (turn: number) =>
    hub.database.query(
      `SELECT * FROM clusters LEFT JOIN readings ON cluster_uid = uid
       WHERE ${filterFor(turn, contexts)[1]} ORDER BY namespace, name LIMIT ${PAGE + 1}`,
    );
  for (const clients of [CLIENTS, 1]) {
    const served = await timePages(clients, pagesPerClient, fetchPage);
    const bare = await timePages(clients, pagesPerClient, queryPage);
    const at = (share: number) => ({
      name: `A filtered page of ${PAGE}, ${clients} at once, p${100 * share}`,
      value: percentile(served, share),
      unit: 'ms',
      baseline: { name: 'the bare SQL', value: percentile(bare, share) },
    });
    yield at(0.5);
    yield { ...at(0.99), target: clients === CLIENTS ? 100 : undefined };
  }
}
