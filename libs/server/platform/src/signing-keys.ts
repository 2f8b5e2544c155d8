import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { invalid } from './errors';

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

function ed25519(load: () => KeyObject): KeyObject | null {
  try {
    const key = load();
    return key.asymmetricKeyType === 'ed25519' ? key : null;
  } catch {
    return null;
  }
}
