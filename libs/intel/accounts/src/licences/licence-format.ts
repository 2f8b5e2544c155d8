import type { Day } from '@trisage/cve-model';
import { parseTier, type Tier } from '@trisage/intel/access';
import { openLicence, readPrivateKey } from '@trisage/server/platform';
import { parseEmail } from '@trisage/server/sessions';
import { generateKeyPairSync, sign } from 'node:crypto';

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
  const key = readPrivateKey(privateKey);
  const payload = Buffer.from(JSON.stringify({ email, tier, expires }));
  return `${payload.toString('base64url')}.${sign(null, payload, key).toString('base64url')}`;
}

export function readLicence(text: string, publicKey: string | null): Licence {
  return openLicence(text, publicKey, (fields) => {
    const [email, tier] = [parseEmail(fields.email), parseTier(fields.tier)];
    return email && tier ? { email, tier, expires: fields.expires } : null;
  });
}
