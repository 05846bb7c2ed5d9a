import { Inject, Injectable } from '@nestjs/common';
import { backoffMs } from '../../../lib/time.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Telemetry } from '../../../platform/config/telemetry.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import { asAlertmanagerAlert, FORMATS } from './formats.js';
import { OutboxStore } from './outbox.store.js';
import { postToWebhook, type WebhookFailure } from './webhook.js';

const KEPT_MS = 24 * 3_600_000;
const LONGEST_RETRY_MS = 60_000;
const ALERTS_PER_POST = 500;
/** A poll or two after its context is back, a cluster shows its own state again. */
const SETTLING_POLLS = 3;

/** Notifies the webhook of findings that open, change or clear. Notices go in order, and each is retried. */
@Injectable()
export class Notifier extends ControlLoop {
  private failures = 0;
  private refreshedAt = 0;

  constructor(
    private readonly outbox: OutboxStore,
    private readonly telemetry: Telemetry,
    runtime: LoopRuntime,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    super(runtime, { name: 'notifications', ownerKey: 'notifications', workersPerGroup: 2 });
    if (settings.notifyUrl) telemetry.watchQueue('notification', () => outbox.depth());
  }

  protected override keys(): Promise<LoopKey[]> {
    return Promise.resolve(this.settings.notifyUrl ? [['fill'], ['deliver']] : []);
  }

  protected async reconcile(task: string, leaseSignal: AbortSignal): Promise<number> {
    const delayMs = await (task === 'fill' ? this.fill() : this.deliver(leaseSignal));
    return delayMs ?? Math.min(this.settings.pollInterval / 2, 5000);
  }

  private async fill(): Promise<undefined> {
    const { notifyAfter, notifySeverity, pollInterval } = this.settings;
    const now = Date.now();
    const rules = { now, holdMs: notifyAfter ?? inspectionRoundMsOf(this.settings), least: notifySeverity };
    await this.outbox.fill(rules, now - SETTLING_POLLS * pollInterval);
    const dropped = await this.outbox.dropBefore(new Date(now - KEPT_MS));
    this.telemetry.notifications.inc({ result: 'dropped' }, dropped);
    if (dropped > 0) this.log.error({ dropped }, 'Notifications were dropped after a day of trying');
  }

  /** Resolves to the delay before the next try, or to `undefined` when there is no more to send. */
  private async deliver(leaseSignal: AbortSignal): Promise<number | undefined> {
    const queued = await this.outbox.oldest();
    if (!queued) return this.refreshAlertmanager(leaseSignal);
    const failure = await this.send(FORMATS[this.settings.notifyFormat](queued.content), leaseSignal);
    if (failure && !failure.isFinal) return this.delayAfter(failure);
    await this.outbox.remove(queued);
    this.telemetry.notifications.inc({ result: failure ? 'dropped' : 'sent' });
    return 0;
  }

  /** Sends the open alerts again, since Alertmanager forgets them when it restarts. It notifies nobody twice. */
  private async refreshAlertmanager(leaseSignal: AbortSignal): Promise<number | undefined> {
    const isFresh = Date.now() - this.refreshedAt < 5 * inspectionRoundMsOf(this.settings);
    if (this.settings.notifyFormat !== 'alertmanager' || isFresh) return undefined;
    const alerts = (await this.outbox.openAlerts()).map((alert) => asAlertmanagerAlert(alert));
    while (alerts.length > 0) {
      const failure = await this.send(alerts.splice(0, ALERTS_PER_POST), leaseSignal);
      if (failure && !failure.isFinal) return this.delayAfter(failure);
    }
    this.refreshedAt = Date.now();
    return undefined;
  }

  private async send(body: object, leaseSignal: AbortSignal): Promise<WebhookFailure | undefined> {
    const failure = await postToWebhook(this.settings.notifyUrl ?? '', this.settings.notifyToken, body, leaseSignal);
    if (!failure) this.failures = 0;
    else if (failure.isFinal)
      this.log.error(`The webhook refused a notification with ${failure.cause}. Check ETCDHUB_NOTIFY_FORMAT`);
    else if (this.failures === 0 && !leaseSignal.aborted)
      this.log.warn(`Cannot notify the webhook, and will keep trying: ${failure.cause}`);
    return failure;
  }

  private delayAfter({ retryAfterMs }: WebhookFailure): number {
    this.telemetry.notifications.inc({ result: 'failed' });
    return Math.max(retryAfterMs, backoffMs((this.failures += 1), 1000, LONGEST_RETRY_MS));
  }
}
