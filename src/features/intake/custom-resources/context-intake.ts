import pLimit from 'p-limit';
import type { NewEvent } from '../../../api/cluster-status.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import { CONTEXT_LABEL, readContextSecret } from '../../../clients/kube/context-secret.js';
import { SECRET, type KubeSecret } from '../../../clients/kube/objects.js';
import type { SecretVersion } from '../../../core/inventory/contexts/context.entity.js';
import type { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { messageOf, Refusal } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { storableText } from '../../../lib/words.js';
import type { Log } from '../../../platform/config/log.js';
import { publishEvent } from './kubernetes-events.js';

/** Contexts are handled in parallel, since probing one that does not answer takes seconds. */
const CONTEXTS_AT_ONCE = 16;
/** Kubernetes drops an event after an hour, and a Secret has no status to hold the warning. */
const REPEAT_WARNING_MS = 30 * 60_000;

function versionOf({ metadata: { namespace = '', name, uid = '', resourceVersion = '' } }: KubeSecret): SecretVersion {
  return { namespace, name, uid, resourceVersion };
}

function contextOf({ metadata }: KubeSecret): string {
  return metadata.labels?.[CONTEXT_LABEL] ?? '';
}

/** The Secret that already declares the context comes first, and then the oldest. */
function inOrderOfClaim(secrets: KubeSecret[], holder: SecretVersion | undefined): KubeSecret[] {
  const rank = ({ metadata: { name, creationTimestamp } }: KubeSecret): string =>
    name === holder?.name ? '' : `${creationTimestamp} ${name}`;
  return secrets.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

/** Stores the contexts that the labelled Secrets of one namespace declare. */
export class ContextIntake {
  /** By a Secret's UID: the last event that was published on the Secret. */
  private readonly lastEvents = new Map<string, { identity: string; at: number }>();

  constructor(
    private readonly client: KubeClient,
    private readonly namespace: string,
    private readonly contexts: ContextsService,
    private readonly log: Log,
  ) {}

  /** Decides on a live list, so a failed list changes nothing. */
  async run(signal: AbortSignal): Promise<void> {
    const holders = await this.contexts.declaringSecrets();
    const { client, namespace } = this;
    const { items } = await client.list(SECRET, { namespace, labelSelector: CONTEXT_LABEL, signal });
    for (const uid of this.lastEvents.keys())
      if (!items.some(({ metadata }) => metadata.uid === uid)) this.lastEvents.delete(uid);

    const limit = pLimit(CONTEXTS_AT_ONCE);
    const outcomes = await Promise.allSettled(
      [...new Set([...holders.keys(), ...items.map(contextOf)])].map((name) => {
        const claims = items.filter((secret) => contextOf(secret) === name);
        return limit(() => this.syncContext(name, claims, holders.get(name), signal));
      }),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async syncContext(
    name: string,
    claims: KubeSecret[],
    holder: SecretVersion | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const [chosen, ...duplicates] = inOrderOfClaim(claims, holder);
    if (chosen && !sameJson(versionOf(chosen), holder)) await this.accept(chosen, signal);
    else if (chosen) this.lastEvents.delete(versionOf(chosen).uid);
    for (const duplicate of duplicates) {
      const message = `The Secret ${chosen?.metadata.name} declares context ${name} too, so this one has no effect. Delete one, or change its label ${CONTEXT_LABEL}.`;
      await this.report(duplicate, { type: 'Warning', reason: 'Duplicate', message }, signal);
    }
    if (holder && holder.name !== chosen?.metadata.name) await this.withdraw(name, holder, signal);
  }

  private async accept(secret: KubeSecret, signal: AbortSignal): Promise<void> {
    const message = `Context ${contextOf(secret)} is up to date.`;
    let event: NewEvent = { type: 'Normal', reason: 'Accepted', message };
    try {
      await this.contexts.declare(await readContextSecret(secret), versionOf(secret), signal);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      event = { type: 'Warning', reason: error.code, message: storableText(error.message) };
    }
    await this.report(secret, event, signal);
  }

  private async withdraw(context: string, holder: SecretVersion, signal: AbortSignal): Promise<void> {
    const outcome = await this.contexts.withdraw(context, holder, signal);
    const logFields = { context, secret: qualifiedName(holder) };
    if (outcome === 'removed') this.log.info(logFields, "The context's Secret is gone, and the context is removed");
    if (outcome !== 'released') return;
    this.log.warn(
      logFields,
      "The context's Secret is gone. It has clusters, so it is kept, and can be edited through the HTTP API until a Secret returns",
    );
  }

  private async report(secret: KubeSecret, event: NewEvent, signal: AbortSignal): Promise<void> {
    const version = versionOf(secret);
    const identity = `${version.resourceVersion} ${event.message}`;
    const last = this.lastEvents.get(version.uid);
    if (last?.identity === identity && Date.now() < last.at + REPEAT_WARNING_MS) return;
    const logFields = { context: contextOf(secret), secret: qualifiedName(version) };
    if (event.type === 'Warning') this.log.warn(logFields, `A context Secret is refused: ${event.message}`);
    else this.log.info(logFields, 'A context Secret is accepted');
    try {
      await publishEvent(this.client, secret, { ...event, time: new Date() }, identity, signal);
      this.lastEvents.set(version.uid, { identity, at: Date.now() });
    } catch (error) {
      this.log.warn(logFields, `Cannot publish an event on a context Secret: ${messageOf(error)}`);
    }
  }
}
