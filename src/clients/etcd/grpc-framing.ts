import { formatBytes } from '../../lib/words.js';
import { ImplausibleReply } from './errors.js';

/** The header holds a flag for compression, which the hub never asks for, and the message's length. */
export const FRAME_HEADER_BYTES = 5;
export const MAX_REPLY_BYTES = 16 * 1024 * 1024;

export function frame(message: Buffer): Buffer {
  const header = Buffer.alloc(FRAME_HEADER_BYTES);
  header.writeUInt32BE(message.length, 1);
  return Buffer.concat([header, message]);
}

/** Cuts a stream into its messages. It copies only a message that spans chunks, and that only once. */
export class MessageSplitter {
  private readonly pieces: Buffer[] = [];
  private wanted: 'header' | 'message' = 'header';
  private missingBytes = FRAME_HEADER_BYTES;

  constructor(private readonly limitBytes = MAX_REPLY_BYTES) {}

  /** The messages that end in this chunk. */
  *add(chunk: Buffer): Generator<Buffer> {
    let rest = chunk;
    while (rest.length >= this.missingBytes) {
      const last = rest.subarray(0, this.missingBytes);
      const whole = this.pieces.length > 0 ? Buffer.concat([...this.pieces.splice(0), last]) : last;
      rest = rest.subarray(last.length);
      if (this.wanted === 'header') {
        [this.wanted, this.missingBytes] = ['message', whole.readUInt32BE(1)];
        if (this.missingBytes > this.limitBytes)
          throw new ImplausibleReply(`a message is larger than ${formatBytes(this.limitBytes)}`);
      } else {
        [this.wanted, this.missingBytes] = ['header', FRAME_HEADER_BYTES];
        yield whole;
      }
    }
    if (rest.length > 0) this.pieces.push(rest);
    this.missingBytes -= rest.length;
  }
}
