import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { startLocalEtcd } from '../sandbox/index.js';
import { makeToken } from '../support/access.js';
import { clientOf, importOf } from '../support/backups.js';
import { accessibilityFaults, chromiumPath, openPage, startBrowser } from '../support/browser.js';
import { newestEtcd } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import {
  clusterManifest,
  clusterPath,
  eventually,
  secretManifest,
  setManifest,
  TestHub,
  TOKEN,
} from '../support/test-hub.js';
import { credentialsOf, etcdctlWith, importForUsers, REFUSED } from '../support/users.js';

// The context is never reachable, so these tests need no Kubernetes.
const native = { provider: 'native', context: 'dark', version: '3.6.17' };

describe.skipIf(!chromiumPath && !process.env.CI)('what the dashboard shows and refuses', () => {
  let hub: TestHub;
  let browser: Browser;
  let page: Page;
  let faults: string[];
  let kubeconfig: string;

  const visit = (path: string, tab = page) => tab.goto(`${hub.process.url}/#${path}`);
  const field = (label: string) => page.getByLabel(new RegExp(`^${label}( \\*)?$`));
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const expectText = (text: string | RegExp, where = page.getByRole('main')) =>
    expect.poll(() => where.innerText()).toMatch(text);
  const expectAccessible = async () => expect(await accessibilityFaults(page), page.url()).toEqual([]);
  const preview = async (...manifests: object[]) => {
    await page.getByRole('textbox', { name: 'Manifest' }).fill(manifests.map((one) => stringify(one)).join('---\n'));
    await button('Preview').click();
  };

  beforeAll(async () => {
    [hub, browser] = await Promise.all([TestHub.start(), startBrowser()]);
    kubeconfig = kubeconfigFor(`https://127.0.0.1:${await closedPort()}`);
    await hub.ok('put', '/contexts/dark', { kubeconfig });
    ({ page, faults } = await openPage(browser, `${hub.process.url}/#/login?token=${TOKEN}`));
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser.close(), hub.stop()]));

  it('gives no green tick to a context that refuses connections, and does not add its name again', async () => {
    await expectText(/Unreachable\s+dark .*ECONNREFUSED/);
    expect(await page.locator('main [data-tone=good]').count()).toBe(0);
    await expectAccessible();
    expect((await hub.cli(['context', 'list'])).stdout).toMatch(/dark .*not reachable/);

    await button('Add a context').click();
    await field('Name').fill('dark');
    await field('Kubeconfig').fill(kubeconfig);
    await button('Add').click();
    await expectText('There is a context dark already', page.getByRole('dialog'));
    await page.keyboard.press('Escape');
  });

  it('replaces nothing from a form for something new', async () => {
    const set = (size: number) =>
      setManifest('default/carts', {
        contextSelector: { matchLabels: { tier: 'edge' } },
        template: { spec: { ...native, context: undefined, size } },
      });
    await hub.apply(set(3), clusterManifest('default/orders', native));
    await visit('/sets');
    await expectText(/carts\s+Empty/);
    await page.getByRole('link', { name: 'New set' }).click();
    await preview(set(1));
    await expectText('EtcdClusterSet default/carts already exists', page.getByRole('alert'));

    const pair = (name: string) => [secretManifest('default/login', { a: 'b' }), clusterManifest(name, native)];
    await visit('/new');
    await page.getByText('YAML', { exact: true }).click();
    await preview(...pair('default/orders'));
    await expectText('EtcdCluster default/orders already exists', page.getByRole('alert'));

    await preview(...pair('default/late'));
    await expectText('default/late will be created');
    await hub.apply(clusterManifest('default/late', { ...native, size: 5 }));
    await button('Apply').click();
    await expectText('EtcdCluster default/late already exists', page.getByRole('alert'));
    expect((await hub.cluster('default/late')).spec.size).toBe(5);
  });

  it('declares the data that a cluster starts on, and its login', async () => {
    await hub.apply(secretManifest('default/root', { username: 'root', password: 'sesame' }));
    await visit('/');
    await page.getByRole('link', { name: 'New cluster' }).click();
    await field('Name').fill('fresh');
    await field('Context').selectOption('dark');
    await field('etcd version').fill(native.version);
    await page.getByText('More settings').click();
    await field('The hub’s login').selectOption('root');
    await page.getByText('Data to start on').click();
    await field('From the backup').fill('nightly');
    expect(await field('Start empty, although this name had data').isDisabled()).toBe(true);
    await field('From the backup').fill('');
    await field('Start empty, although this name had data').check();
    await button('Preview').click();
    await expectText('will be created');
    await expectAccessible();
    await button('Apply').click();
    await page.getByRole('heading', { name: 'fresh' }).waitFor();
    expect((await hub.cluster('default/fresh')).spec).toMatchObject({
      bootstrap: { empty: true },
      auth: { secretRef: { name: 'root' } },
    });
  });

  it("offers an operator's own options, and shows a refusal beside the one at fault", async () => {
    await visit('/');
    await page.getByRole('link', { name: 'New cluster' }).click();
    await field('Name').fill('shoot');
    await field('Provider').selectOption('druid');
    await field('Context').selectOption('dark');
    await field('etcd version').fill('3.5.27');
    await page.getByText('The provider’s options').click();
    await field('etcd.defragmentationSchedule').fill('@daily');
    await button('Preview').click();
    await expect.poll(() => field('etcd.defragmentationSchedule').getAttribute('aria-invalid')).toBe('true');
    await expectAccessible();
    await field('etcd.defragmentationSchedule').fill('0 3 * * *');
    await button('Preview').click();
    await expectText('will be created');
    await button('Apply').click();
    await page.getByRole('heading', { name: 'shoot' }).waitFor();
    const { providerOptions } = (await hub.cluster('default/shoot')).spec;
    expect(providerOptions).toEqual({ etcd: { defragmentationSchedule: '0 3 * * *' } });
  });

  it('does not delete a paused cluster, and says so before an edit lets a deletion go ahead', async () => {
    const id = 'default/doomed';
    await hub.apply(clusterManifest(id, { ...native, deletionPolicy: 'Delete', paused: true }));
    await visit(`/clusters/${id}`);
    await page.getByRole('heading', { name: 'doomed' }).waitFor();
    await button('Actions').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await expectText('It is paused', page.getByRole('dialog'));
    expect(await button('Delete').isDisabled()).toBe(true);
    await page.keyboard.press('Escape');

    await hub.patchSpec(id, { paused: false });
    await hub.request('delete', clusterPath(id)).expect(202);
    await hub.patchSpec(id, { paused: true });
    await expectText(/The deletion waits while spec.paused is set.*volumes are destroyed/);
    await page.getByRole('link', { name: 'Edit' }).click();
    await page.getByText('More settings').click();
    await field('Paused: change nothing downstream').uncheck();
    await button('Preview').click();
    await expectText('Its deletion goes ahead, and its data is destroyed');
    expect(await button('Apply').isDisabled()).toBe(true);
    await field('Type doomed to confirm').fill('doomed');
    expect(await button('Apply').isDisabled()).toBe(false);
  });

  it('shows a long number and an invisible character as they are stored', async ({ onTestFinished }) => {
    const etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
    const client = clientOf(etcd);
    onTestFinished(() => (client.close(), etcd.stop()));
    await client.put('thing').value('{"apiVersion":"a/v1","kind":"Thing","id":12345678901234567890}');
    await client.put('text').value('a\0b\u202ec');
    await hub.apply(importOf('default/store', etcd));
    await hub.untilHealth('default/store', 'Healthy');
    await visit('/clusters/default/store/keys');
    await button('thing').click();
    await expectText('id: 12345678901234567890');
    await button('text').click();
    await expectText('a\\u{0}b\\u{202e}c');
    await expectAccessible();
    expect((await hub.cli(['key', 'default/store', 'thing'])).stdout).toContain('id: 12345678901234567890\n');
  });

  it('signs out every tab, also one that is away, but only its own when a token is refused', async () => {
    const openTab = async (token: string) => {
      const tab = await page.context().newPage();
      await visit(`/login?token=${token}`, tab);
      await tab.getByRole('heading', { name: 'Fleet' }).waitFor();
      return tab;
    };
    const untilSignedOut = (tab: Page) => tab.getByRole('heading', { name: 'Sign in' }).waitFor();
    const { name, token } = await makeToken(hub, { role: 'viewer' });
    const [open, away, revoked] = [await openTab(TOKEN), await openTab(TOKEN), await openTab(token)];
    await hub.ok('delete', `/tokens/${name}`);
    await revoked.reload();
    await untilSignedOut(revoked);
    await open.reload();
    await open.getByRole('heading', { name: 'Fleet' }).waitFor();

    await away.goto('about:blank');
    await button('admin-token').click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await visit('/', away);
    for (const tab of [page, open, away]) {
      await untilSignedOut(tab);
      expect(await tab.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(TOKEN);
    }

    await field('Token').fill(TOKEN);
    await button('Sign in').click();
    await page.reload();
    await button('admin-token').waitFor();
  });

  it("adds, rotates and deletes a cluster's user, and says when its permissions are not enforced", async (test) => {
    const { idOf } = await importForUsers(hub, test, { auth: { secretRef: { name: 'root' } } });
    await visit(`/clusters/${idOf('db')}/users`);
    await expectText(/No users.*etcdhub connect shop-\w+\/db -- etcdctl/s);
    await button('Add a user').click();
    await field('Name').fill('root');
    await field('Key prefix').fill('/<b>app</b>/');
    await button('Add').click();
    await expectText('Choose another', page.getByRole('dialog'));
    await expectAccessible();
    await field('Name').fill('app');
    await button('Add').click();
    await expectText(/logins are off.*app\s+Ready\s+Reads and writes \/<b>app<\/b>\/\s+Password/s);
    await expectAccessible();

    await page.getByRole('link', { name: 'Turn them on…' }).click();
    await button('Preview').click();
    await button('Apply').click();
    await page.getByRole('link', { name: 'Users' }).click();
    await expectText(/^(?!.*logins are off).*app\s+Ready/s);
    const old = await credentialsOf(hub, idOf('app'));
    await button('Rotate').click();
    await field('The old credentials go on working for').fill('0s');
    await page.getByRole('dialog').getByRole('button', { name: 'Rotate' }).click();
    await eventually(() => expect(etcdctlWith(old, 'get', '/<b>app</b>/a')).rejects.toThrow(REFUSED));

    await button('Delete').click();
    await field('Type app to confirm').fill('app');
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await expectText('No users');
  });
});
