import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';

const ALGORITHM = 'aes-256-gcm';
const FORMAT = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Encrypts values for the database. A sealed value is: format byte, nonce, tag, ciphertext of its JSON.
 * `place` names the value's row, and is authenticated, so a value that is copied to another row cannot be opened.
 */
export class Cipher {
  private readonly key: Buffer;

  constructor(passphrase: string, salt: Buffer) {
    this.key = scryptSync(passphrase, salt, 32, { N: 16384, r: 8, p: 1 });
  }

  seal(place: string, value: unknown): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(ALGORITHM, this.key, nonce).setAAD(Buffer.from(place));
    const ciphertext = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), ciphertext]);
  }

  open<T>(place: string, sealed: Buffer): T {
    if (sealed[0] !== FORMAT) throw new Error(`${place} is sealed in an unknown format`);
    const tagStart = 1 + NONCE_BYTES;
    const decipher = createDecipheriv(ALGORITHM, this.key, sealed.subarray(1, tagStart), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(tagStart, tagStart + TAG_BYTES));
    const text = Buffer.concat([decipher.update(sealed.subarray(tagStart + TAG_BYTES)), decipher.final()]);
    return JSON.parse(text.toString()) as T;
  }
}
