// The dashboard's fleet page on a large fleet. Usage: npm run bench:dashboard -- [clusters]
// One cluster is real. The others are stand-ins: copies of its rows, which this script changes and keeps fresh.
import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import pg from 'pg';
import { availableEtcdLines, ensureEtcd, startLocalEtcd } from '../sandbox/index.js';
import { waitFor } from '../sandbox/wait.js';
import { openPage, startBrowser } from '../support/browser.js';
import { spawnHub } from '../support/hub-process.js';

const size = Number(process.argv[2] ?? 10_000);
const [CHANGES_PER_SECOND, SCROLL_MS] = [10, 15_000];

const COPY = `
  WITH copies AS (
    INSERT INTO clusters SELECT (jsonb_populate_record(real, jsonb_build_object(
      'uid', gen_random_uuid(), 'namespace', 'team-' || n % 100, 'name', 'db-' || n))).*
    FROM clusters AS real, generate_series(2, $1::int) AS n RETURNING uid)
  INSERT INTO readings SELECT (jsonb_populate_record(real, jsonb_build_object('cluster_uid', uid))).*
  FROM readings AS real, copies`;

// Announces a change as the poller does. An edit through the API would have the hub poll the copy.
const CHANGE = `
  UPDATE clusters SET labels = $3 WHERE namespace = $1 AND name = $2 RETURNING pg_notify('etcdhub',
    json_build_object('topic', 'cluster', 'what', 'health', 'uid', uid, 'namespace', namespace, 'name', name)::text)`;

const SCROLL = `new Promise((resolve) => {
  const frames = [];
  let [last, endsAt] = [performance.now(), performance.now() + ${SCROLL_MS}];
  const step = (now) => {
    frames.push(now - last);
    last = now;
    scrollBy(0, 40);
    if (now < endsAt) requestAnimationFrame(step);
    else resolve(frames.sort((a, b) => a - b));
  };
  requestAnimationFrame(step);
})`;

const untilShown = (text: string) => `new Promise(function look(resolve) {
  if (document.querySelector('main')?.textContent.includes('${text}')) resolve();
  else requestAnimationFrame(() => look(resolve));
})`;

const etcd = await startLocalEtcd({ build: await ensureEtcd((await availableEtcdLines()).at(-1)!), size: 3 });
const folder = await mkdtemp(join(tmpdir(), 'etcdhub-bench-'));
const token = randomBytes(16).toString('hex');
// The hub would otherwise poll every copy.
const env = { ETCDHUB_DATA_DIR: folder, ETCDHUB_ADMIN_TOKEN: token, ETCDHUB_POLL_INTERVAL: '1h' };
const hub = await spawnHub({ env, scratchFolder: folder });
const password = (await readFile(join(folder, 'postgres-password'), 'utf8')).trim();
const port = Number(/"port":(\d+)/.exec(hub.output())![1]);
const database = new pg.Pool({ host: '127.0.0.1', port, user: 'etcdhub', password, database: 'postgres' });
const browser = await startBrowser();
const timers: NodeJS.Timeout[] = [];

async function call(method: string, path: string, body?: object): Promise<any> {
  const request = { method, headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
  const response = await fetch(`${hub.url}/api/v1${path}`, request);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function time(title: string, work: () => Promise<unknown>): Promise<void> {
  const startedAt = performance.now();
  await work();
  console.log(`${title}: ${Math.round(performance.now() - startedAt)} ms`);
}

const label = (number: number, value: string) =>
  database.query(CHANGE, [`team-${number % 100}`, `db-${number}`, { mark: value }]);

try {
  const spec = { provider: 'imported', connection: { endpoints: etcd.endpoints } };
  await call('POST', '/namespaces/default/clusters', { metadata: { name: 'real' }, spec });
  await waitFor('a reading', async () => (await call('GET', '/fleet?health=Healthy')).items.length > 0);
  await database.query(COPY, [size]);
  const poll = () => database.query('UPDATE readings SET observed_at = now()');
  await poll();
  await database.query('ANALYZE');
  timers.push(setInterval(() => void poll(), 10_000));

  const { page, faults } = await openPage(browser, hub.url);
  // The dashboard gets the staleness limit of the default poll interval.
  await page.route('**/api/v1/hub', (route) => route.fulfill({ json: { version: '', staleAfterSeconds: 30 } }));
  const whole = `${size.toLocaleString('en')} clusters · live`;
  const shown = (text: string) => page.evaluate(untilShown(text));
  await page.goto(`${hub.url}/#/login?token=${token}`);
  await Promise.all([time('First rows', () => shown('default/real')), time('Every cluster', () => shown(whole))]);

  let changes = 0;
  timers.push(
    setInterval(() => void label(3 + ((changes += 1) % (size - 2)), `v${changes}`), 1000 / CHANGES_PER_SECOND),
  );
  const frames = await page.evaluate<number[]>(SCROLL);
  const at = (share: number) => Math.round(frames[Math.ceil(share * frames.length) - 1]!);
  console.log(
    `Frames while scrolling, at ${CHANGES_PER_SECOND} changes a second: p50 ${at(0.5)} ms, p99 ${at(0.99)} ms, longest ${at(1)} ms`,
  );
  console.log(`Rows in the page: ${await page.getByRole('row').count()}`);

  await time('A search', async () => {
    await page.getByRole('searchbox').fill('mark=wanted');
    await shown('Nothing matches');
  });
  await time('A change, from the database to the screen', async () => {
    await label(2, 'wanted');
    await shown('team-2/db-2');
  });
  console.log(`Heap: ${Math.round((await page.evaluate<number>('performance.memory.usedJSHeapSize')) / 2 ** 20)} MiB`);
  if (faults.length > 0) throw new Error(faults.join('\n'));
} finally {
  for (const timer of timers) clearInterval(timer);
  await pause(1000);
  await Promise.all([browser.close(), database.end()]);
  await Promise.all([hub.stop(), etcd.stop()]);
  await rm(folder, { recursive: true });
}
