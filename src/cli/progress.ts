import type { WorkProgress } from '../api/backup.js';
import { formatBytes } from '../lib/words.js';
import { printStderr } from './output.js';
import { sanitise } from './text.js';

const BAR_CELLS = 24;
/** Without a terminal, a stage is split into this many parts, and one line is printed for each. */
const LOGGED_STEPS = 4;

function shareOf({ doneBytes = 0, totalBytes }: WorkProgress): number {
  return totalBytes ? Math.min(doneBytes / totalBytes, 1) : 0;
}

export function formatProgress(progress: WorkProgress): string {
  const { stage, doneBytes = 0, totalBytes } = progress;
  if (!totalBytes) return `${stage} ${formatBytes(doneBytes)}`;
  const share = shareOf(progress);
  const bar = '#'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '-');
  return `${stage} [${bar}] ${String(Math.floor(share * 100)).padStart(3)}% of ${formatBytes(totalBytes)}`;
}

/** Shows how some work is going, on stderr. On a terminal the bar is redrawn in place. */
export class ProgressLine {
  private shown?: string;
  private drawn = false;

  constructor(private readonly subject: string) {}

  say(message: string): void {
    this.log(message, message);
  }

  draw(progress: WorkProgress): void {
    const { stderr } = process;
    const text = formatProgress(progress);
    if (!stderr.isTTY) return this.log(`${progress.stage} ${Math.floor(shareOf(progress) * LOGGED_STEPS)}`, text);
    // A line that wraps cannot be redrawn.
    const width = (stderr.columns || 80) - 1;
    const [line = text.slice(0, width)] = [`${this.subject}: ${text}`].filter(({ length }) => length <= width);
    stderr.write(`\r${sanitise(line)}\x1b[K`);
    this.drawn = true;
  }

  /** Leaves the cursor on an empty line. */
  clear(): void {
    if (this.drawn) process.stderr.write('\r\x1b[K');
    this.drawn = false;
  }

  private log(key: string, text: string): void {
    if (key === this.shown) return;
    this.shown = key;
    this.clear();
    printStderr(`${this.subject}: ${text}`);
  }
}
