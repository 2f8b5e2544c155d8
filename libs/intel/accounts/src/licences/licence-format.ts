import { type Day, isDay } from '@trisage/cve-model';
import { parseEmail, parseTier, type Tier } from '@trisage/intel/access';
import { invalid } from '@trisage/server/platform';
import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from 'node:crypto';

export interface Licence {
  email: string;
  tier: Tier;
  /** Its last day, in UTC. */
  expires: Day;
}

/** The private key is PEM, for a file; the public one is a line of base64, for the environment. */
export function makeLicenceKeys(): { privateKey: string; publicKey: string } {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  return {
    privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    publicKey: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
  };
}

/** The JSON and its signature, each in base64url, joined by a dot. */
export function signLicence({ email, tier, expires }: Licence, privateKey: string): string {
  const key = ed25519(() => createPrivateKey(privateKey));
  if (!key)
    throw invalid('key', 'This is not an Ed25519 private key. Make one with `trisage licence keygen`.');
  const payload = Buffer.from(JSON.stringify({ email, tier, expires }));
  return `${payload.toString('base64url')}.${sign(null, payload, key).toString('base64url')}`;
}

export function readLicence(text: string, publicKey: string | null): Licence {
  const der = Buffer.from(publicKey?.replace(/-----[A-Z ]+-----/g, '') ?? '', 'base64');
  const key = ed25519(() => createPublicKey({ key: der, format: 'der', type: 'spki' }));
  if (!key)
    throw invalid(
      'licence',
      'No licence can be checked until TRISAGE_LICENCE_PUBLIC_KEY holds an Ed25519 public key.',
    );
  const [, encoded = '', signature = ''] = /^([\w-]+)\.([\w-]{86})$/.exec(text.trim()) ?? [];
  const payload = Buffer.from(encoded, 'base64url');
  const licence =
    encoded && verify(null, payload, key, Buffer.from(signature, 'base64url')) && parse(payload);
  if (!licence) throw invalid('licence', 'This licence is damaged, or was not signed for this service.');
  return licence;
}

function parse(payload: Buffer): Licence | null {
  try {
    const fields = JSON.parse(payload.toString()) as Record<string, unknown>;
    const email = parseEmail(String(fields['email']));
    const tier = parseTier(String(fields['tier']));
    const expires = String(fields['expires']);
    return email && tier && isDay(expires) ? { email, tier, expires } : null;
  } catch {
    return null;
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
