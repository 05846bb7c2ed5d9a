import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { createReadStream } from 'node:fs';
import { codeOf, Refusal, type FieldProblem } from '../lib/errors.js';
import { MAX_INPUT_BYTES } from '../lib/input-limits.js';
import { formatBytes } from '../lib/words.js';
import { CommandError } from './exit.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export function nameOfInput(path: string): string {
  return path === '-' ? 'stdin' : path;
}

/** Formats a problem with `file:line` first, which editors turn into a link. */
export function describeInFile(file: string, { line, path, message }: FieldProblem): string {
  return [line ? `${file}:${line}` : file, path, message].filter(Boolean).join(': ');
}

/** Rethrows a refusal with the file's name on each of its problems. */
export function rethrowWithFileName(file: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new CommandError(error.problems.map((problem) => describeInFile(file, problem)).join('\n'));
  };
}

export function cannotRead(path: string): (error: unknown) => never {
  return (error) => {
    const code = codeOf(error);
    throw code ? new CommandError(`Cannot read ${nameOfInput(path)}: ${CAUSES[code] ?? code}.`) : error;
  };
}

/** Reads the inputs of one command, and stops as soon as they total more than a request may hold. */
export class InputReader {
  private bytes = 0;

  /** `-` is standard input. */
  async read(path: string): Promise<Buffer> {
    const stream = path === '-' ? process.stdin : createReadStream(path);
    const maxBuffer = MAX_INPUT_BYTES - this.bytes;
    const content = await getStreamAsBuffer(stream, { maxBuffer }).catch((error: unknown) => {
      if (!(error instanceof MaxBufferError)) return cannotRead(path)(error);
      const remedy = 'Check that it is the right one, or give it in parts.';
      throw new CommandError(`${nameOfInput(path)}: The input is over ${formatBytes(MAX_INPUT_BYTES)}. ${remedy}`);
    });
    this.bytes += content.length;
    return content;
  }
}
