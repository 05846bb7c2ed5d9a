import type { Etcd3 } from 'etcd3';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { makeToken } from '../support/access.js';
import { clientOf, fill, importOf } from '../support/backups.js';
import { describeInAll } from '../support/breadth.js';
import { accessibilityFaults, chromiumPath, openPage, startBrowser } from '../support/browser.js';
import { newestEtcd } from '../support/kubernetes.js';
import { eventually, TestHub, TOKEN } from '../support/test-hub.js';

const ID = 'default/orders';
const MARKUP = '<img src=x onerror=alert(1)>';

describeInAll(!chromiumPath)('going back in the dashboard', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let client: Etcd3;
  let browser: Browser;
  let page: Page;
  let faults: string[];
  let beforeAccident: string;

  const visit = (path: string) => page.goto(`${hub.process.url}/#${path}`);
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const dialog = () => page.getByRole('dialog');
  const field = (label: string) => page.getByLabel(new RegExp(`^${label}( \\*)?$`));
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const link = (name: string) => page.getByRole('link', { name, exact: true });
  const enter = (label: string, text: string) =>
    field(label)
      .fill(text)
      .then(() => page.keyboard.press('Enter'));
  const expectText = (text: string | RegExp, where: Locator = page.getByRole('main')) =>
    expect.poll(() => where.innerText(), { timeout: 30_000 }).toMatch(text);
  const expectAccessible = async () => expect(await accessibilityFaults(page), page.url()).toEqual([]);

  beforeAll(async () => {
    [hub, browser, etcd] = await Promise.all([
      TestHub.start(),
      startBrowser(),
      startLocalEtcd({ build: newestEtcd, size: 1 }),
    ]);
    client = clientOf(etcd);
    await fill(etcd, 30, 16, '/carts/');
    await client.put(`/carts/${MARKUP}`).value('markup');
    await hub.apply(importOf(ID, etcd, { allowMaintenance: true }));
    const login = `${hub.process.url}/#/login?token=${TOKEN}`;
    ({ page, faults } = await openPage(browser, login, { timezoneId: 'Asia/Kolkata' }));
    await hub.untilHealth(ID, 'Healthy');
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => (client.close(), Promise.all([browser.close(), hub.stop(), etcd.stop()])));

  it('leads from no window to a continuous schedule', async () => {
    await visit(`/clusters/${ID}/recovery`);
    await link('See its schedules').click();
    await button('Add a schedule').click();
    await field('Continuous backup').fill('2d');
    await field('Also keep weekly backups').fill('4');
    await expectAccessible();
    await button('Create the schedule').click();
    await expectText('Any second of 2d; 14 newest, 4 weekly');
    await eventually(async () => expect((await hub.cluster(ID)).status.recoveryWindows).toHaveLength(1));
  });

  it("lists a key's history, and opens an old value", async () => {
    const { header } = await client.put('/price').value('cheap');
    await client.put('/price').value('dear');
    await visit(`/clusters/${ID}/keys?key=${btoa('/price')}`);
    await button('Show this key’s history').click();
    await link(header.revision).click();
    await expectText(new RegExp(`This is the past.*revision ${header.revision}.*cheap`, 's'));
    await expectAccessible();
    await button('Back to the present').click();
    await expectText('dear', region('Value'));
    beforeAccident = new Date(Date.now() - 1).toISOString();
  });

  it('finds a mass deletion, and puts its keys back', async () => {
    await client.delete().prefix('/carts/');
    await link('Changes').click();
    await expectText('31 keys under /carts/', region('Largest deletions'));
    await enter('Keys that begin with', '/carts/<');
    await expectText(/<img.*Created.*<img.*Deleted.*2 changes from/s, region('Changes, oldest first'));
    await expectAccessible();
    await page.goBack();
    await expectText('31 keys under /carts/');
    await button('Put keys back…').click();
    await expectText(MARKUP, page.getByRole('list', { name: 'Planned keys' }));
    await expectAccessible();
    await button('Start').click();
    await expectText('Made 31 keys again', dialog());
    expect(await client.getAll().prefix('/carts/').count()).toBe(31);
    await page.keyboard.press('Escape');
  });

  it('chooses a moment on the timeline, by keyboard and by typing', async () => {
    await link('Recovery').click();
    await button('Choose the moment before').click();
    await expectText(/You have chosen [-\d]+ [:.\d]+ UTC\+05:30/);
    await expectAccessible();
    await page.getByRole('slider').press('Home');
    await expectText('No recovery window has this moment');
    await enter('Time or revision', '14:31');
    await expectText('Has no time zone');
    await enter('Time or revision', '20m ago');
    await expectText(/UTC\+05:30, (19|20)m ago/);
    await enter('Time or revision', beforeAccident);
    await link('Look at the keys').waitFor();
    expect(await button('Rewind…').count()).toBe(0);
    await link('Look at the keys').click();
    await expectText(/This is the past.*UTC\+05:30.*32 keys at revision/s);
  });

  it('reverts every key to the moment of the plan, once the name is typed', async () => {
    await client.put('/price').value('wrong');
    await button('Put keys back…').click();
    expect(await field('As of the time').inputValue()).toMatch(/ UTC\+05:30$/);
    await field('Keys that exist now').selectOption('Exact');
    await expectText(/Revert\s+\/price/, dialog());
    expect(await button('Start').isDisabled()).toBe(true);
    await field('Type orders to confirm').fill('orders');
    const [started] = await Promise.all([page.waitForRequest(/dryRun=false/), button('Start').click()]);
    // The time is the plan's, and not the text of the field.
    expect(started.postDataJSON()).toMatchObject({ prefix: '', time: beforeAccident });
    await expect.poll(() => client.get('/price').string(), { timeout: 30_000 }).toBe('dear');
  });

  it('makes a policy, keeps its schedule read-only, warns of a shorter window, and deletes it', async () => {
    await visit('/backups/policies');
    await link('New policy').click();
    await button('Preview').click();
    await button('Apply').click();
    await expectText(/1 of 1.*Any second of 7d/s, region('Policies'));
    await expectAccessible();
    await visit('/edit/backupschedules/default/standard-orders');
    await expectText('comes from the policy standard');
    await link('standard').click();
    await link('Edit').click();
    const manifest = page.getByRole('textbox', { name: 'Manifest' });
    await manifest.fill((await manifest.innerText()).replace('window: 7d', 'window: 1d'));
    await button('Preview').click();
    await expectText(/shorter window.*Type standard to confirm/s);
    await visit('/backups/policies');
    await button('Delete').click();
    await dialog().getByRole('button', { name: 'Delete' }).click();
    await expectText('No policies');
  });

  it('shows an operator without readKeys the timeline, and no history', async () => {
    const { token } = await makeToken(hub, { role: 'operator' });
    await visit(`/login?token=${token}`);
    await page.getByRole('heading', { name: 'Fleet' }).waitFor();
    await visit(`/clusters/${ID}/recovery?time=${beforeAccident}`);
    await page.getByRole('slider').waitFor();
    await button('Restore as a new cluster…').waitFor();
    expect(await page.getByRole('main').innerText()).not.toMatch(/Changes|Look at the keys|Put keys back/);
  });
});
