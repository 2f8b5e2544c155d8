import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what must be stored and later used as it was, and so cannot be hashed. */
export class SecretBox {
  private readonly key: Buffer;

  constructor(secretKey: string) {
    // Derived, because the secret key has other uses too.
    this.key = Buffer.from(hkdfSync('sha256', secretKey, '', 'trisage webhook secrets', 32));
  }

  /** The nonce, the tag, then the encrypted text. */
  seal(secret: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce);
    const encrypted = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), encrypted]);
  }

  /** Null if it was sealed under another key, or has been altered. */
  open(sealed: Buffer): string | null {
    const textStart = NONCE_BYTES + TAG_BYTES;
    try {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, this.key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAuthTag(sealed.subarray(NONCE_BYTES, textStart));
      return Buffer.concat([decipher.update(sealed.subarray(textStart)), decipher.final()]).toString('utf8');
    } catch {
      return null;
    }
  }
}
