import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { signalPod, startLocalEtcd } from '../sandbox/index.js';
import { clientWith, makeToken } from '../support/access.js';
import { withApplication } from '../support/application.js';
import { backUp, importOf } from '../support/backups.js';
import { accessibilityFaults, chromiumPath, NO_CHROMIUM, openPage, startBrowser } from '../support/browser.js';
import { CLUSTER_RESOURCE, installHubCrds } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, clusterPath, query, setManifest, TestHub, TOKEN } from '../support/test-hub.js';

const MARKUP = '<img src=x onerror=alert(1)><b id=injected>';
const SLOWLY = { timeout: 180_000 };

const noBrowser = !chromiumPath && !process.env.CI;
if (noBrowser) console.error(`\n!!! THE DASHBOARD'S TESTS WILL NOT RUN. ${NO_CHROMIUM} !!!\n`);

describe.skipIf(noKubernetes || noBrowser)('the dashboard, in Chromium', () => {
  let hub: TestHub;
  let browser: Browser;
  let page: Page;
  let faults: string[];
  const namespace = new Namespace(east);
  const id = `${namespace.name}/orders`;

  const visit = (path: string) => page.goto(`${hub.process.url}/#${path}`);
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const dialog = () => page.getByRole('dialog').last();
  const field = (label: string) => page.getByLabel(new RegExp(`^${label}( \\*)?$`));
  const button = (name: string, within: Page | Locator = page) => within.getByRole('button', { name, exact: true });
  const follow = (name: string) => page.getByRole('link', { name, exact: true }).last().click();
  const row = (name: string) => page.getByRole('row').filter({ hasText: name });
  const expectText = (where: Locator, text: string | RegExp, patience = {}) =>
    expect.poll(() => where.innerText(), patience).toMatch(text);
  const expectAccessible = async () => expect(await accessibilityFaults(page), page.url()).toEqual([]);
  const choose = async (action: string) => {
    await button('Actions').click();
    await page.getByRole('menuitem', { name: action }).click();
  };

  beforeAll(async () => {
    await Promise.all([namespace.create(), installHubCrds(east)]);
    [hub, browser] = await Promise.all([TestHub.start(), startBrowser()]);
    ({ page, faults } = await openPage(browser, hub.process.url));
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser.close(), hub.stop(), namespace.remove()]));

  it('refuses a wrong token, and signs in by keyboard', async () => {
    await field('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('alert'), /token/);
    await expectAccessible();

    await field('Token').focus();
    await page.keyboard.type(`${TOKEN}\n`);
    await expectText(region('No clusters yet'), /Add a context.*Discover the etcd in it/s);
    await expectAccessible();
  });

  it('leads from an empty fleet to a context, and looks in it', async () => {
    await button('Add a context').click();
    await field('Name').fill('east');
    await dialog().locator('input[type=file]').setInputFiles(east.kubeconfigPath);
    await expect.poll(() => field('Kubeconfig').inputValue()).toContain('server');
    await expectAccessible();
    await button('Add').click();
    await follow('Discover in east');
    await page.getByRole('heading', { name: 'etcd in east' }).waitFor();
    await expectAccessible();
    // From here on, with no more rights than the hub asks for.
    await hub.addContexts(east);
  });

  it('checks a context with a trial pod', async () => {
    await visit('/contexts');
    await button('Actions for east').click();
    await page.getByRole('menuitem', { name: 'Check' }).click();
    await field('Namespace in the context').fill(namespace.name);
    await field('etcd version').fill(newestEtcd.version);
    await button('Check', dialog()).click();
    await expectText(dialog().getByRole('list', { name: 'Results' }), /Passed\s+Permissions.*Passed\s+DNS/s, SLOWLY);
    await expectAccessible();
    await page.keyboard.press('Escape');
  });

  it("creates a cluster by a form that follows the provider, marks a field's fault, and previews", async () => {
    await visit('/new');
    await page.getByText('More settings').click();
    await field('Node selector').fill('disk=ssd');
    await field('Provider').selectOption('kstone');
    expect(await field('Node selector').count()).toBe(0);
    await field('Provider').selectOption('native');
    await field('Name').fill('orders');
    await field('Namespace').fill(namespace.name);
    await field('Context').selectOption('east');
    await field('Service type').selectOption('NodePort');
    await field('etcd version').fill('3.6');
    await button('Preview').click();
    await expect.poll(() => field('etcd version').getAttribute('aria-invalid')).toBe('true');
    await field('etcd version').fill(newestEtcd.version);
    // A fault opens the section that it is in, which stays open while it is corrected.
    await field('CPU request').fill('lots');
    await page.getByText('More settings').click();
    await button('Preview').click();
    await field('CPU request').fill('10');
    await field('CPU request').fill('');
    await field('TLS').selectOption('On');
    await button('Preview').click();
    await expectText(region('What will change'), /will be created.*StatefulSet orders-2/s);
    await hub.request('get', clusterPath(id)).expect(404);
    await expectAccessible();

    await button('Apply').click();
    expect((await hub.until(id, 'Ready', { status: 'True' }, SLOWLY.timeout)).spec.pod?.nodeSelector).toBeUndefined();
    await expectText(region('Verdict'), /Healthy.*1 more failure.*Last good backup\s+None/s);
    expect(await region('Members').getByRole('img').getAttribute('aria-label')).toMatch(/orders-\d: Leader, Healthy/);
  });

  it('shows a member fail and return, in the fleet and on the cluster', async () => {
    await follow('Fleet');
    await expectText(row('orders'), /Healthy\s+3\/3/);
    const { name } = (await hub.cluster(id)).status.members.find(({ role }) => role === 'Follower')!;
    await signalPod(east, namespace.name, `${name}-0`, 'SIGSTOP');
    try {
      await expectText(row('orders'), new RegExp(`Degraded\\s+2/3\\s+Warning.*${name}`, 's'));
      await page.getByRole('button', { name: /^Degraded/ }).click();
      await page.getByRole('searchbox').fill('ORD');
      await expect.poll(() => page.url()).toMatch(/health=Degraded&search=ORD$/);
      await page.reload();
      await expectText(row('orders'), 'Degraded');
      await expectAccessible();
      await page.getByRole('link', { name: id }).press('Enter');
      await expectText(region('Verdict'), /Degraded.*No failure/s);
      await expectText(row(name), 'Down');
      await expectText(region('Findings'), new RegExp(`${name}.*What to do`, 's'));
    } finally {
      await signalPod(east, namespace.name, `${name}-0`, 'SIGCONT');
    }
    await expectText(region('Verdict'), /Healthy.*1 more failure/s);
    await expectText(region('Timeline'), /Healthy.*Degraded/s);
  });

  it("shows an operation's plan, and then its progress", async () => {
    const { status } = await hub.until(id, 'Ready');
    const { name } = status.members.find(({ role }) => role === 'Follower')!;
    await choose('Move the leader');
    await field('New leader').selectOption(name);
    await expectText(dialog().getByRole('list', { name: 'Plan' }), name);
    expect((await hub.ok('get', '/operations')).items).toEqual([]);
    await button('Start').click();
    await expectText(dialog().getByRole('list', { name: 'Steps' }), 'Completed');
    await expectAccessible();
    await page.keyboard.press('Escape');
    await expectText(row(name), 'Leader');
    await expectText(region('Timeline'), /Operation: Move leader\s+Completed/);
  });

  it('plans a move as its form is filled in, and puts a refusal beside its field', async () => {
    await button('Move').click();
    await field('To the context').selectOption('east');
    await expectText(dialog(), /The cluster runs there already/);
    await field('Namespace there').fill('elsewhere');
    await expectText(dialog().getByRole('list', { name: 'Plan' }), /namespace elsewhere.*Stop writes at the source/s);
    await expectAccessible();
    await page.keyboard.press('Escape');
  });

  it('backs up, restores, and browses the copy, with markup as text', async () => {
    await withApplication(namespace, await hub.cluster(id), (etcd) => etcd.put(`/app/${MARKUP}`).value(MARKUP).exec());
    await visit('/backups?backup=none');
    await expectText(row('orders'), 'None');
    await follow(id);
    await button('Back up').click();
    await button('Start the backup').click();
    await expectText(dialog(), /Completed.*Keys\s+1 at revision/s);
    await expectAccessible();
    await button('Restore…').click();
    await field('New cluster’s name').fill('copy');
    await field('Context').selectOption('east');
    await field('Members').selectOption('1');
    await button('Start the restore').click();
    await dialog().getByRole('link', { name: 'Open copy' }).click(SLOWLY);
    await expectText(region('Verdict'), 'Healthy');

    await follow('Keys');
    await button('/').click();
    await button('app/').click();
    await button(MARKUP).click();
    expect(await page.getByRole('group', { name: 'The value' }).innerText()).toBe(MARKUP);
    expect(await page.locator('#injected, main img').count()).toBe(0);
    await expectAccessible();
    await follow('Audit log');
    await expectText(row('read keys').first(), 'admin-token');
  });

  it('edits as YAML, and refuses to overwrite what has changed meanwhile', async () => {
    await visit(`/edit/clusters/${id}`);
    await page.getByText('YAML', { exact: true }).click();
    const manifest = clusterManifest(id, (await hub.cluster(id)).spec, { annotations: { note: MARKUP } });
    const typeAndPreview = async () => {
      await page.getByRole('textbox', { name: 'Manifest' }).fill(JSON.stringify(manifest));
      await button('Preview').click();
      await expectText(region('What will change'), MARKUP);
    };
    await typeAndPreview();
    await hub.ok('patch', clusterPath(id), { metadata: { labels: { tier: 'gold' } } });
    await button('Apply').click();
    await expectText(page.getByRole('alert'), 'has changed');

    await page.reload();
    await page.getByText('YAML', { exact: true }).click();
    await typeAndPreview();
    await button('Apply').click();
    await follow('Spec');
    await expectText(region('Spec'), MARKUP);
    await expectText(row('orders-0-0'), /Pod.*Ready/s);
    await button('orders-ca').click();
    await expectText(dialog(), 'tls.key: (hidden)');
    await page.keyboard.press('Escape');
    expect(await page.evaluate('document.activeElement.textContent')).toBe('orders-ca');
    expect(await page.locator('#injected').count()).toBe(0);
  });

  it('previews only the cluster that is edited, and shrinks it only when its name is typed', async () => {
    await visit(`/edit/clusters/${id}`);
    expect(await field('TLS').isDisabled()).toBe(true);
    await field('Members').selectOption('1');
    await button('Preview').click();
    await expectText(region('What will change'), `${id}: A member’s volume is destroyed.`);
    expect(await button('Apply').isDisabled()).toBe(true);
    await field('Type orders to confirm').fill('orders');
    expect(await button('Apply').isDisabled()).toBe(false);

    await page.getByText('YAML', { exact: true }).click();
    const manifest = { ...clusterManifest(id, (await hub.cluster(id)).spec), metadata: { name: 'orders' } };
    await page.getByRole('textbox', { name: 'Manifest' }).fill(JSON.stringify(manifest));
    await button('Preview').click();
    await expectText(page.getByRole('alert'), 'metadata.namespace must stay');
  });

  it('destroys data only when the name is typed', async () => {
    await visit(`/clusters/${namespace.name}/copy`);
    await page.getByRole('heading', { name: 'copy' }).waitFor();
    await choose('Delete');
    await field('What happens to it').selectOption('Delete');
    await field('Type copy to confirm').fill('orders');
    expect(await button('Delete').isDisabled()).toBe(true);
    await field('Type copy to confirm').fill('copy');
    await button('Delete').click();
    await row('orders').waitFor();
    await row('copy').waitFor({ state: 'detached' });
    expect(await namespace.names('persistentvolumeclaims')).toEqual([
      'orders-0-data',
      'orders-1-data',
      'orders-2-data',
    ]);
  });

  it('offers the ways on for a name that had data, and starts it on a backup', async () => {
    const lost = `${namespace.name}/lost`;
    const etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
    onTestFinished(() => etcd.stop());
    await etcd.etcdctl(['put', 'kept', 'yes']);
    await hub.ok('put', '/contexts/gone', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
    await hub.apply(importOf(lost, etcd, { context: 'gone' }));
    const backup = await backUp(hub, lost);
    await hub.ok('delete', '/contexts/gone?force=true');
    await hub.apply(
      clusterManifest(lost, { provider: 'native', context: 'east', size: 1, version: newestEtcd.version }),
    );

    await visit(`/clusters/${lost}`);
    await expectText(page.getByRole('main'), /had data.*Adopt what is left\s+Restore a backup\s+Start empty/s);
    await expectAccessible();
    await follow('Restore a backup');
    expect(await field('Context').isDisabled()).toBe(false);
    await field('From the backup').fill(backup.metadata.name);
    await button('Preview').click();
    await button('Apply').click();
    await hub.until(lost, 'Ready', { status: 'True' }, SLOWLY.timeout);
    expect((await hub.cli(['key', lost, 'kept', '--raw'])).stdout).toBe('yes');
    await hub.delete(lost, 'Delete');
  });

  it('passes axe on every page, and fits a phone in the dark', async () => {
    const template = { spec: { provider: 'native', version: newestEtcd.version, paused: true } };
    await hub.apply(setManifest(`${namespace.name}/edge`, { contextSelector: { matchLabels: {} }, template }));
    await makeToken(hub, { role: 'viewer' });
    const pages = [
      '/',
      '/backups',
      '/contexts',
      '/sets',
      `/sets/${namespace.name}/edge`,
      '/tokens',
      '/audit',
      '/import',
      '/clusters/no/such',
    ];
    for (const path of [...pages, ...['', '/backups', '/spec'].map((tab) => `/clusters/${id}${tab}`)]) {
      await visit(path);
      await page.getByRole('heading', { level: 1 }).waitFor();
      await expectAccessible();
      await page.setViewportSize({ width: 375, height: 700 });
      await page.emulateMedia({ colorScheme: 'dark' });
      await page.locator('html[data-mantine-color-scheme=dark]').waitFor();
      await expect.poll(() => page.evaluate('document.documentElement.scrollWidth'), { message: path }).toBe(375);
      await expectAccessible();
      await page.setViewportSize({ width: 1280, height: 800 });
      await page.emulateMedia({ colorScheme: 'light' });
      await page.locator('html[data-mantine-color-scheme=light]').waitFor();
    }
  });

  it('shows nothing as healthy while the hub is frozen, and recovers by itself', async () => {
    await visit('/');
    await expectText(row('orders'), 'Healthy');
    hub.process.child.kill('SIGSTOP');
    try {
      await expectText(row('orders'), /Stale\s+\?\/3/);
      await expectText(page.getByRole('button', { name: /^Healthy/ }), /^Healthy\s+0$/);
    } finally {
      hub.process.child.kill('SIGCONT');
    }
    await expectText(row('orders'), /Healthy\s+3\/3/, SLOWLY);
  });

  it('leads an admin to what a dump has brought back, and destroys nothing until a name is typed', async () => {
    await page.goto('about:blank');
    const loaded = await TestHub.start();
    onTestFinished(() => loaded.stop().then(() => undefined));
    await loaded.addContexts(east);
    const doomed = `${namespace.name}/doomed`;
    const spec = { provider: 'native', context: 'east', size: 1, version: newestEtcd.version };
    await loaded.apply(clusterManifest(doomed, { ...spec, deletionPolicy: 'Delete' }));
    const [first] = await Promise.all([1, 2, 3].map(() => makeToken(loaded, { role: 'viewer' })));
    await loaded.until(doomed, 'Ready');
    // A stand-in for loading a dump, which gives the database another identity.
    await query(loaded.databaseUrl, "UPDATE database_identity SET identity = 'another'");
    await loaded.restart();
    await loaded.request('delete', clusterPath(doomed)).expect(202);

    ({ page, faults } = await openPage(browser, `${loaded.process.url}/#/login?token=${TOKEN}`));
    await follow(doomed);
    await button('Confirm the deletion…').click();
    expect(await button('Delete').isDisabled()).toBe(true);
    await field('Type doomed to confirm').fill('doomed');
    await button('Delete').click();
    await loaded.untilGone(doomed);

    await follow('Review 3 objects');
    await row(first!.name).waitFor();
    await expectAccessible();
    await button('Confirm…', row(first!.name)).click();
    await button('Confirm').click();
    await row(first!.name).waitFor({ state: 'detached' });
    await clientWith(loaded, first!.token)('get', '/clusters').expect(200);
    await button('Confirm all…').click();
    await field('Type confirm 2 to confirm').fill('confirm 2');
    await button('Confirm').click();
    await expectText(page.getByRole('main'), 'Nothing waits for a confirmation');
    await page.goto('about:blank');
  });

  it("signs in by a link, offers a viewer no change, and says where a resource's cluster is edited", async () => {
    await page.goto('about:blank');
    const [follower, etcd] = await Promise.all([
      TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath } }),
      startLocalEtcd({ build: newestEtcd, size: 1, namePrefix: '<img><u>' }),
    ]);
    onTestFinished(async () => {
      await namespace.kubectl('delete', CLUSTER_RESOURCE, '--all');
      await Promise.all([follower.stop(), etcd.stop()]);
    });
    const declared = `${namespace.name}/declared`;
    await namespace.apply(
      clusterManifest(declared, { provider: 'imported', connection: { endpoints: etcd.endpoints } }),
    );
    const { name, token } = await makeToken(follower, { role: 'viewer', namespaces: [namespace.name] });
    ({ page, faults } = await openPage(browser, `${follower.process.url}/#/login?token=${token}`));
    await follow(declared);
    expect(page.url()).not.toContain(token);
    await expectText(region('Members'), '<img><u>-0');
    expect(await page.locator('main img, main u').count()).toBe(0);
    expect(
      await page
        .getByRole('main')
        .getByRole('button', { name: /Back up|Actions/ })
        .count(),
    ).toBe(0);
    await follow('Keys');
    await expectText(page.getByRole('main'), 'You may not read');
    await follow('Spec');
    await expectText(page.getByRole('main'), `kubectl edit ${CLUSTER_RESOURCE} declared -n ${namespace.name}`);

    await follower.ok('delete', `/tokens/${name}`);
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  });
});
