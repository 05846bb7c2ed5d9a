import { describe, expect, it, type TestContext } from 'vitest';
import { backUp } from '../support/backups.js';
import { importLocal, scrape, startReceiver, untilFinding } from '../support/findings.js';
import { eventually, TestHub } from '../support/test-hub.js';

async function start({ onTestFinished }: TestContext, env: Record<string, string>) {
  const receiver = await startReceiver();
  const hub = await TestHub.start({
    env: { ETCDHUB_POLL_INTERVAL: '300ms', ETCDHUB_NOTIFY_URL: receiver.url.replace('//', '//hub:ses%40me@'), ...env },
  });
  onTestFinished(() => hub.stop().then(receiver.close));
  return { hub, receiver };
}

describe.concurrent('notifications', () => {
  it('tells of a finding once as it opens and once as it clears, through refusals and a crash', async (test) => {
    const { hub, receiver } = await start(test, {});
    receiver.refusals.push(...Array.from({ length: 1000 }, () => 503));
    const { id, etcd } = await importLocal(hub, test, {}, { inspections: { version: { enabled: false } } });
    await eventually(() => expect(receiver.refused.length).toBeGreaterThan(1));
    expect(await scrape(hub)).toMatch(/^etcdhub_queue_depth{queue="notification"} 1$/m);
    await hub.restart('SIGKILL');
    receiver.refusals.length = 0;
    await eventually(() => expect(receiver.taken).toEqual([receiver.refused[0]]));
    expect(receiver.taken[0]).toMatchObject({
      event: 'opened',
      type: 'backupcheck',
      severity: 'warning',
      namespace: 'shop',
      cluster: id.slice(5),
    });
    expect(receiver.authorization).toBe(`Basic ${btoa('hub:ses@me')}`);

    const told = (wanted: string[]) =>
      eventually(() => expect(receiver.taken.map(({ event, type }) => `${event} ${type}`).slice(1)).toEqual(wanted));
    await etcd.etcdctl(['put', 'a', 'b']);
    await backUp(hub, id);
    await told(['cleared backupcheck']);
    await etcd.members[0]!.stop();
    await told(['cleared backupcheck', 'opened healthy']);
    await hub.afterPolls(id, 5);
    await hub.restart();
    await hub.afterPolls(id, 10);
    await hub.delete(id);
    await told(['cleared backupcheck', 'opened healthy', 'cleared healthy']);
    expect(hub.process.output()).not.toMatch(/ses(@|%40)me/);
  });

  it("speaks Slack's format, and lets no body that is refused for good hold up the next", async (test) => {
    const { hub, receiver } = await start(test, {
      ETCDHUB_NOTIFY_FORMAT: 'slack',
      ETCDHUB_NOTIFY_TOKEN: 'a-token',
      ETCDHUB_NOTIFY_AFTER: '0s',
    });
    receiver.refusals.push(400);
    const { id } = await importLocal(hub, test, {}, { inspections: { version: { enabled: false } } });
    await untilFinding(hub, id, 'backupcheck', { severity: 'warning' });
    await eventually(() =>
      expect(receiver.refused).toMatchObject([
        { text: expect.stringMatching(`^WARNING: ${id} \\(backupcheck\\)\n.*\nRun "etcdhub`) },
      ]),
    );
    await hub.patchSpec(id, { inspections: { backupcheck: { enabled: false } } });
    await eventually(() => expect(receiver.taken).toMatchObject([{ text: expect.stringMatching(/^Cleared: /) }]));
    expect(receiver.authorization).toBe('Bearer a-token');
    expect(await scrape(hub)).toContain('etcdhub_notifications_total{result="dropped"} 1');
  });

  it('does not retry a refresh that Alertmanager refuses for good', async (test) => {
    const { hub, receiver } = await start(test, { ETCDHUB_NOTIFY_FORMAT: 'alertmanager', ETCDHUB_NOTIFY_AFTER: '0s' });
    receiver.refusals.push(...Array.from({ length: 1000 }, () => 400));
    await importLocal(hub, test, {}, { inspections: { version: { enabled: false } } });
    // The first refusal is of the notice, and the second of a refresh.
    await eventually(() => expect(receiver.refused.length).toBeGreaterThan(1));
    await eventually(() => expect(hub.process.output().match(/refused a notification/g)?.length).toBeGreaterThan(1));
    expect(await scrape(hub)).toContain('etcdhub_notifications_total{result="failed"} 0');
  });
});
