import { Inject, Injectable } from '@nestjs/common';
import { KubeClient } from '../../../clients/kube/client.js';
import { CONTEXT_LABEL } from '../../../clients/kube/context-secret.js';
import { Informer } from '../../../clients/kube/informer.js';
import type { Kubeconfig } from '../../../clients/kube/kubeconfig.js';
import { SECRET } from '../../../clients/kube/objects.js';
import { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { messageOf } from '../../../lib/errors.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import type { ChangeNotice } from '../../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime } from '../../../platform/runtime/control-loop.js';
import { ContextIntake } from './context-intake.js';
import { ownPodNamespace } from './hub-cluster.js';
import { HUB_CLUSTER } from './resource-sync.js';

const KEY = 'context secrets';
/** A refusal can end with no change to its Secret, as when the context's last cluster goes. */
const RESYNC_MS = 30_000;

/** Decides when the Secrets that declare contexts get a pass. */
@Injectable()
export class ContextSync extends ControlLoop {
  private readonly client: KubeClient;
  /** The only namespace that is read. A tenant who may write Secrets elsewhere must not get to replace a context. */
  private readonly namespace: string;
  private readonly intake: ContextIntake;

  private watch?: Informer;
  private reportedFailure?: string;

  constructor(
    runtime: LoopRuntime,
    @Inject(HUB_CLUSTER) hubCluster: Kubeconfig,
    @Inject(SETTINGS) settings: Settings,
    contexts: ContextsService,
  ) {
    super(runtime, { name: KEY });
    this.client = new KubeClient(hubCluster, settings.contextConcurrency);
    this.namespace = settings.contextsNamespace ?? ownPodNamespace(process.env) ?? 'etcdhub';
    this.intake = new ContextIntake(this.client, this.namespace, contexts, this.log);
  }

  override onApplicationBootstrap(): void {
    const { client, namespace } = this;
    const options = { namespace, labelSelector: CONTEXT_LABEL, metadataOnly: true, onChange: () => this.wake(KEY) };
    this.watch = new Informer(client, SECRET, options);
    super.onApplicationBootstrap();
  }

  override beforeApplicationShutdown(): Promise<void> {
    this.client.close();
    return super.beforeApplicationShutdown();
  }

  protected override onChange({ topic }: ChangeNotice): void {
    if (topic === 'context') this.wake(KEY);
  }

  protected override onError(error: unknown): void {
    this.report(messageOf(error));
  }

  protected async reconcile(_key: string, leaseSignal: AbortSignal): Promise<number> {
    await this.intake.run(leaseSignal).catch((error: unknown) => {
      if (!leaseSignal.aborted) throw error;
    });
    this.report(this.watch?.failure);
    return RESYNC_MS;
  }

  private report(failure: string | undefined): void {
    if (failure === this.reportedFailure) return;
    this.reportedFailure = failure;
    if (failure) this.log.warn(`Cannot follow the context Secrets of namespace ${this.namespace}: ${failure}`);
    else this.log.info('Following the context Secrets again');
  }
}
