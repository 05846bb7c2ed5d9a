import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inject } from 'vitest';
import { PROGRAM } from './hub-process.js';
import { TestHub, unique } from './test-hub.js';

const SMALL_SHARE = '0.04';
/** The share of the boundaries at which the hub is killed. `npm run test:chaos` takes them all. */
const SHARE = process.env.CHAOS_SHARE ?? SMALL_SHARE;
const SEED = process.env.CHAOS_SEED ?? '1';
const KILLER = fileURLToPath(new URL('kill-at-boundaries.js', import.meta.url));

export const IS_EXHAUSTIVE = SHARE === '1';

interface Boundary {
  name: string;
  kills: boolean;
}

/** A hub that is killed between its steps while it is armed, and is started again each time. */
export class Chaos {
  /** Runs while the hub is down, with the name of the boundary at which it was killed. */
  whileDown: (boundary: string) => Promise<void> = () => Promise.resolve();
  private relaunching = Promise.resolve();
  private stopping = false;

  private constructor(
    readonly hub: TestHub,
    private readonly file: string,
  ) {
    this.relaunchWhenKilled();
  }

  static async start(): Promise<Chaos> {
    const file = join(inject('scratchFolder'), unique('boundaries'));
    await writeFile(file, '');
    const env = { CHAOS_FILE: file, CHAOS_SEED: SEED, CHAOS_SHARE: SHARE };
    return new Chaos(await TestHub.start({ env, args: ['--import', KILLER, PROGRAM, 'serve'] }), file);
  }

  /** With `always`, the hub is killed at every boundary whose name matches, and at only a small share of the others. */
  arm(scenario: string, always?: RegExp): Promise<void> {
    return writeFile(
      this.file,
      `${JSON.stringify({ scenario, always: always?.source, share: always && SMALL_SHARE })}\n`,
    );
  }

  /** Resolves, once the hub is up, to a line for the test's output and the number of kills. */
  async disarm(): Promise<{ tally: string; kills: number }> {
    const passed = await this.passed();
    await writeFile(this.file, '');
    await this.relaunching;
    const kills = passed.filter((boundary) => boundary.kills).length;
    return { tally: `killed at ${kills} of ${passed.length} boundaries`, kills };
  }

  async stop(): Promise<void> {
    await this.disarm();
    this.stopping = true;
    await this.hub.stop();
  }

  private async passed(): Promise<Boundary[]> {
    const [, ...lines] = (await readFile(this.file, 'utf8')).trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  }

  private relaunchWhenKilled(): void {
    this.hub.process.child.once('close', () => {
      if (!this.stopping) this.relaunching = this.relaunch();
    });
  }

  /** A hub can reach a boundary before it listens. A hub that was killed there has no exit code. */
  private async relaunch(): Promise<void> {
    await this.whileDown((await this.passed()).at(-1)?.name ?? '');
    try {
      await this.hub.launch();
      this.relaunchWhenKilled();
    } catch (error) {
      if (!String(error).includes('The hub ended with code null')) throw error;
      await this.relaunch();
    }
  }
}
