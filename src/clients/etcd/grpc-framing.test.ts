import fc from 'fast-check';
import { expect, it } from 'vitest';
import { frame, FRAME_HEADER_BYTES, MAX_REPLY_BYTES, MessageSplitter } from './grpc-framing.js';

function headerOf(messageBytes: number): Buffer {
  const header = Buffer.alloc(FRAME_HEADER_BYTES);
  header.writeUInt32BE(messageBytes, 1);
  return header;
}

it('gives each message as soon as its last byte has come, wherever the chunks end', () => {
  const message = fc.uint8Array({ maxLength: 20 }).map((bytes) => Buffer.from(bytes));
  fc.assert(
    fc.property(fc.array(message), fc.array(fc.nat(40)), (messages, chunkSizes) => {
      const stream = Buffer.concat(messages.map(frame));
      const ends = messages.map((_, index) => Buffer.concat(messages.slice(0, index + 1).map(frame)).length);
      const splitter = new MessageSplitter();
      const received: Buffer[] = [];
      let offset = 0;
      for (const size of [...chunkSizes, stream.length]) {
        received.push(...splitter.add(stream.subarray(offset, (offset += size))));
        expect(received).toEqual(messages.filter((_, index) => ends[index]! <= offset));
      }
    }),
    { seed: 10, numRuns: 500 },
  );
});

it('does not copy a message that lies within one chunk', () => {
  const chunk = frame(Buffer.alloc(Buffer.poolSize));
  const [message] = new MessageSplitter().add(chunk);
  expect(message!.buffer).toBe(chunk.buffer);
});

it('takes a message of the largest size, and refuses a larger one by its header', () => {
  const splitter = new MessageSplitter();
  const chunks = [headerOf(MAX_REPLY_BYTES), ...Array<Buffer>(1024).fill(Buffer.alloc(MAX_REPLY_BYTES / 1024))];
  expect(chunks.flatMap((chunk) => [...splitter.add(chunk)]).map(({ length }) => length)).toEqual([MAX_REPLY_BYTES]);
  expect(() => [...splitter.add(headerOf(MAX_REPLY_BYTES + 1))]).toThrow('a message is larger than 16 MiB');
});
