import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCommand, spawnHub } from '../support/hub-process.js';

/** The demo's hub, and everything that must be undone when the demo ends. */
export class Stage {
  /** What the CLI needs to reach the hub. */
  env: Record<string, string> = {};
  readonly hints: string[] = [];
  private readonly undoSteps: (() => Promise<unknown>)[] = [];
  private clearing?: Promise<void>;

  get isClearing(): boolean {
    return this.clearing !== undefined;
  }

  /** The link also signs the user in. */
  get dashboardLink(): string {
    return `${this.env.ETCDHUB_SERVER}/#/login?token=${this.env.ETCDHUB_TOKEN}`;
  }

  say(text: string): void {
    console.log(`\n== ${text}`);
  }

  /** Adds an undo step. The steps run in reverse order. */
  onExit(step: () => Promise<unknown>): void {
    this.undoSteps.push(step);
  }

  async startHub(settings: Record<string, string> = {}): Promise<void> {
    this.say('Starting the hub, with a Postgres of its own');
    const folder = await mkdtemp(join(tmpdir(), 'etcdhub-demo-'));
    this.onExit(() => rm(folder, { recursive: true, force: true }));
    const token = randomBytes(16).toString('hex');
    const env = { ETCDHUB_DATA_DIR: folder, ETCDHUB_ADMIN_TOKEN: token, ETCDHUB_POLL_INTERVAL: '3s', ...settings };
    const hub = await spawnHub({ env, scratchFolder: folder });
    this.onExit(() => hub.stop());
    this.env = { ETCDHUB_SERVER: hub.url, ETCDHUB_TOKEN: token };
    console.log(`Listening on ${hub.url}`);
  }

  /** Shows a command and its output. `shownAs` is what a person would type, where the demo pipes its input. */
  async etcdhub(args: string[], { input, shownAs = args }: { input?: string; shownAs?: string[] } = {}): Promise<void> {
    console.log(`\n$ etcdhub ${shownAs.join(' ')}`);
    const { code } = await runCommand(args, { env: this.env, input, show: true });
    if (code !== 0) throw new Error(`etcdhub ${args[0]} ended with code ${code}.`);
  }

  clear(): Promise<void> {
    this.clearing ??= (async () => {
      for (let step = this.undoSteps.pop(); step; step = this.undoSteps.pop()) {
        await step().catch((error: unknown) => console.error(`Could not clean up: ${String(error)}`));
      }
    })();
    return this.clearing;
  }
}
