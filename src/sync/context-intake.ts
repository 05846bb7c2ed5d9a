import pLimit from 'p-limit';
import type { Log } from '../config/log.js';
import type { SecretVersion } from '../contexts/context.entity.js';
import type { ContextsService } from '../contexts/contexts.service.js';
import type { KubeClient } from '../kube/client.js';
import { CONTEXT_LABEL, readContextSecret } from '../kube/context-secret.js';
import { SECRET, type Secret } from '../kube/objects.js';
import type { NewEvent } from '../resources/cluster-status.js';
import { qualifiedName } from '../resources/metadata.js';
import { messageOf, Refusal } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import { storableText } from '../support/words.js';
import { publishEvent } from './kubernetes-events.js';

/** Trying out a context that does not answer takes seconds. */
const CONTEXTS_AT_ONCE = 16;
/** Kubernetes drops an event after an hour, and a Secret has no status to hold the complaint. */
const REPEAT_WARNING_MS = 30 * 60_000;

function versionOf({ metadata: { namespace = '', name, uid = '', resourceVersion = '' } }: Secret): SecretVersion {
  return { namespace, name, uid, resourceVersion };
}

function contextOf({ metadata }: Secret): string {
  return metadata.labels?.[CONTEXT_LABEL] ?? '';
}

/** The Secret that has the context keeps it. Otherwise the oldest gets it. */
function inOrderOfClaim(secrets: Secret[], holder: SecretVersion | undefined): Secret[] {
  const rank = ({ metadata: { name, creationTimestamp } }: Secret): string =>
    name === holder?.name ? '' : `${creationTimestamp} ${name}`;
  return secrets.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

/** Carries what the labelled Secrets of one namespace say into the inventory of contexts. */
export class ContextIntake {
  /** By a Secret's UID: what it was last told. */
  private readonly told = new Map<string, { news: string; at: number }>();

  constructor(
    private readonly client: KubeClient,
    private readonly namespace: string,
    private readonly contexts: ContextsService,
    private readonly log: Log,
  ) {}

  /** Decides on a live list, so a look that fails changes nothing. */
  async run(signal: AbortSignal): Promise<void> {
    const holders = await this.contexts.declaringSecrets();
    const { items } = await this.client.list(SECRET, {
      namespace: this.namespace,
      labelSelector: CONTEXT_LABEL,
      signal,
    });
    for (const uid of this.told.keys()) if (!items.some(({ metadata }) => metadata.uid === uid)) this.told.delete(uid);

    const limit = pLimit(CONTEXTS_AT_ONCE);
    const outcomes = await Promise.allSettled(
      [...new Set([...holders.keys(), ...items.map(contextOf)])].map((name) => {
        const claims = items.filter((secret) => contextOf(secret) === name);
        return limit(() => this.settle(name, claims, holders.get(name), signal));
      }),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async settle(
    name: string,
    claims: Secret[],
    holder: SecretVersion | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const [chosen, ...duplicates] = inOrderOfClaim(claims, holder);
    if (chosen && !sameJson(versionOf(chosen), holder)) await this.accept(chosen, signal);
    else if (chosen) this.told.delete(versionOf(chosen).uid);
    for (const duplicate of duplicates) {
      const message = `The Secret ${chosen?.metadata.name} declares context ${name} too, so this one has no effect. Delete one, or change its label ${CONTEXT_LABEL}.`;
      await this.tell(duplicate, { type: 'Warning', reason: 'Duplicate', message }, signal);
    }
    if (holder && holder.name !== chosen?.metadata.name) await this.withdraw(name, holder, signal);
  }

  private async accept(secret: Secret, signal: AbortSignal): Promise<void> {
    let event: NewEvent = {
      type: 'Normal',
      reason: 'Accepted',
      message: `Context ${contextOf(secret)} is up to date.`,
    };
    try {
      await this.contexts.declare(await readContextSecret(secret), versionOf(secret), signal);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      event = { type: 'Warning', reason: error.code, message: storableText(error.message) };
    }
    await this.tell(secret, event, signal);
  }

  private async withdraw(context: string, holder: SecretVersion, signal: AbortSignal): Promise<void> {
    const outcome = await this.contexts.withdraw(context, holder, signal);
    const about = { context, secret: qualifiedName(holder) };
    if (outcome === 'removed') this.log.info(about, "The context's Secret is gone, and the context is removed");
    if (outcome !== 'released') return;
    this.log.warn(
      about,
      "The context's Secret is gone. It has clusters, so it is kept, and can be edited through the HTTP API until a Secret returns",
    );
  }

  private async tell(secret: Secret, event: NewEvent, signal: AbortSignal): Promise<void> {
    const version = versionOf(secret);
    const news = `${version.resourceVersion} ${event.message}`;
    const last = this.told.get(version.uid);
    if (last?.news === news && Date.now() < last.at + REPEAT_WARNING_MS) return;
    const about = { context: contextOf(secret), secret: qualifiedName(version) };
    if (event.type === 'Warning') this.log.warn(about, `A context Secret is refused: ${event.message}`);
    else this.log.info(about, 'A context Secret is accepted');
    try {
      await publishEvent(this.client, secret, { ...event, time: new Date() }, news, signal);
      this.told.set(version.uid, { news, at: Date.now() });
    } catch (error) {
      this.log.warn(about, `Cannot publish an event on a context Secret: ${messageOf(error)}`);
    }
  }
}
