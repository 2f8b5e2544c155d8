import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { invalid, messageOf } from './errors';

/** From base64, with or without PEM's first and last lines. Null for anything but an Ed25519 key. */
export function readPublicKey(text: string): KeyObject | null {
  const key = Buffer.from(text.replace(/-----[A-Z ]+-----/g, ''), 'base64');
  return ed25519(() => createPublicKey({ key, format: 'der', type: 'spki' }));
}

export function readPrivateKey(pem: string): KeyObject {
  const key = ed25519(() => createPrivateKey(pem));
  if (key) return key;
  throw invalid('key', 'This is not an Ed25519 private key. Make one with `trisage licence keygen`.');
}

/** `source` is the flag or setting that named the file. */
export function readPrivateKeyFile(path: string, source: string): KeyObject {
  try {
    return readPrivateKey(readFileSync(path, 'utf8'));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw invalid(
      source,
      `${source} names ${path}: ${isMissing ? 'there is no such file' : messageOf(error)}`,
    );
  }
}

function ed25519(load: () => KeyObject): KeyObject | null {
  try {
    const key = load();
    return key.asymmetricKeyType === 'ed25519' ? key : null;
  } catch {
    return null;
  }
}
