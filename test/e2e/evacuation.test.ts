import { describe, expect } from 'vitest';
import type { Evacuation } from '../../src/api/evacuation.js';
import { makeToken } from '../support/access.js';
import { withApplication } from '../support/application.js';
import { backUp } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { accessibilityFaults, openPage, startBrowser } from '../support/browser.js';
import { startOwnHub } from '../support/history.js';
import { noKubernetes } from '../support/kubernetes.js';
import { addLosableEast, inWest, untilOldSide } from '../support/lost-context.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { operationsOf } from '../support/operations.js';
import { clusterPath, eventually, TOKEN } from '../support/test-hub.js';

const PATH = '/contexts/east/evacuation';

describe.skipIf(noKubernetes).concurrent('an evacuation', () => {
  itInAll(
    'fails the clusters over by their priority, through a crash, and moves them back',
    async (test) => {
      const hub = await startOwnHub(test);
      const { lose, relay } = await addLosableEast(hub, test);
      const clusters = await Promise.all([1, 2, 3].map(() => startNativeCluster(hub, test, { size: 1 })));
      for (const { namespace } of clusters) inWest(namespace, test);
      const [unprotected, low, high] = clusters.map(({ id }) => id) as [string, string, string];
      for (const [id, tier] of [
        [low, 'silver'],
        [high, 'gold'],
      ] as const) {
        await hub.ok('patch', clusterPath(id), { metadata: { labels: { tier } } });
        await backUp(hub, id);
      }
      await lose();

      const command = ['context', 'evacuate', 'east', '--to', 'west', '--priority-label', 'tier', '--concurrency', '1'];
      expect((await hub.cli([...command, '--dry-run'])).stdout).toMatch(/Rank those values with priorityOrder/);
      command.push('--priority-order', 'gold,silver');
      const asked = await hub.cli(command);
      expect(asked.stderr).toMatch(
        new RegExp(`${high} .*Goes.*${low} .*Goes.*${unprotected} .*Refused.*no good backup.*Add --confirm east`, 's'),
      );
      await hub.request('post', PATH, { to: 'west' }).expect(422);
      expect((await hub.request('post', PATH, { to: 'wset' })).body.detail).toContain('Did you mean "west"?');
      await hub.request('get', PATH).expect(404);
      expect((await hub.cli([...command, '--confirm', 'east', '--no-wait'])).code).toBe(0);
      await eventually(async () => expect(await operationsOf(hub, high)).toHaveLength(1));
      await hub.request('post', PATH, { to: 'west', confirm: 'east' }).expect(409);
      await hub.restart('SIGKILL');
      const { code, stdout, stderr } = await hub.cli(['context', 'evacuate', 'east', '--follow']);
      expect([code, stdout], stderr).toEqual([1, expect.stringContaining('Of 3 clusters: 2 done, 1 failed.')]);
      const [[first, ...more], [second]] = await Promise.all([operationsOf(hub, high), operationsOf(hub, low)]);
      expect([more, first!.completionTime! <= second!.creationTime]).toEqual([[], true]);

      relay.mend();
      for (const id of [low, high]) await untilOldSide(hub, id, { phase: 'Stopped', laterRevisions: 0 });
      const back = await hub.cli('context evacuate west --to east --mode snapshot --yes -o json'.split(' '));
      const { phase, clusters: moved }: Evacuation = JSON.parse(back.stdout);
      expect([phase, moved.map(({ type }) => type)], back.stderr).toEqual(['Completed', ['Move', 'Move']]);
      expect((await operationsOf(hub, low)).map(({ request }) => request.mode)).toContain('Snapshot');
      const { token } = await makeToken(hub, { role: 'operator' });
      await hub.request('get', PATH).auth(token, { type: 'bearer' }).expect(403);
    },
    900_000,
  );

  itInAll('is cancelled and begun anew, when its context is lost under its moves', async (test) => {
    const hub = await startOwnHub(test);
    const { lose } = await addLosableEast(hub, test);
    const clusters = await Promise.all([1, 2].map(() => startNativeCluster(hub, test, { size: 1 })));
    const targets = await Promise.all(clusters.map(({ namespace }) => inWest(namespace, test).create()));
    for (const { id } of clusters) await backUp(hub, id);
    const phases = async () => ((await hub.ok('get', PATH)) as Evacuation).clusters.map(({ phase }) => phase);
    await hub.ok('post', PATH, { to: 'west', concurrency: 1 });
    await test.expect.poll(phases, { timeout: 60_000 }).toEqual(['Running', 'Pending']);
    await lose();
    await hub.ok('post', `${PATH}/cancel`);
    await test.expect.poll(phases, { timeout: 60_000 }).toEqual(['Running', 'Cancelled']);

    const { code, stdout, stderr } = await hub.cli([
      'context',
      'evacuate',
      'east',
      '--to',
      'west',
      '--confirm',
      'east',
    ]);
    expect([code, stdout], stderr).toEqual([0, expect.stringContaining('Of 2 clusters: 2 done.')]);
    for (const [index, { ready }] of clusters.entries())
      expect(await withApplication(targets[index]!, await ready(), (etcd) => etcd.getAll().keys())).toEqual(['first']);
  });

  itInAll('is offered by the dashboard, which then offers the keys of the old side', async (test) => {
    const [hub, browser] = await Promise.all([startOwnHub(test), startBrowser()]);
    test.onTestFinished(() => browser.close());
    const { lose, relay } = await addLosableEast(hub, test);
    const { id, namespace, put } = await startNativeCluster(hub, test, { size: 1 });
    inWest(namespace, test);
    await backUp(hub, id);
    await put('late');
    await lose();
    const { page, faults } = await openPage(browser, `${hub.process.url}/#/login?token=${TOKEN}`);
    const button = (name: string) => page.getByRole('button', { name, exact: true });
    const see = async (text: RegExp, role: 'main' | 'dialog' = 'main') => {
      await test.expect.poll(() => page.getByRole(role).innerText(), { timeout: 120_000 }).toMatch(text);
      expect(await accessibilityFaults(page), page.url()).toEqual([]);
    };

    await page.getByRole('link', { name: 'Contexts' }).waitFor();
    await page.goto(`${hub.process.url}/#/clusters/${id}`);
    await see(/Context east does not answer/);
    await button('Fail over…').click();
    await page.getByLabel('To the context').selectOption('west');
    await see(/at least 1 revision|no later write/, 'dialog');
    await button('Cancel').click();
    await page.getByRole('link', { name: 'Contexts' }).click();
    await see(/east does not answer, and has 1 cluster/);
    await button('Evacuate…').click();
    await page.getByLabel('To the context').selectOption('west');
    await see(/1 would go/, 'dialog');
    await page.getByLabel('Type east to confirm').fill('east');
    await button('Evacuate').click();
    await see(/Of 1 cluster: 1 done/);

    relay.mend();
    await page.getByRole('link', { name: id }).click();
    await see(/1 revision that the cluster lacks/);
    await button('Put keys back…').click();
    await see(/It makes 1 key again/, 'dialog');
    expect(faults).toEqual([]);
  });
});
