import { generateKeyPairSync, sign } from 'node:crypto';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');

/** Makes a server enforce licences, and trust those of `signedLicence`. */
export const LICENCE_SETTING = {
  TRISAGE_LICENCE_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
};

export function signedLicence(tier: string, expires = '2999-01-01', email = 'buyer@example.com'): string {
  const payload = Buffer.from(JSON.stringify({ email, tier, expires }));
  return [payload, sign(null, payload, privateKey)].map((part) => part.toString('base64url')).join('.');
}
