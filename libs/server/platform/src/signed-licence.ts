import { type Day, isDay } from '@trisage/cve-model';
import { verify } from 'node:crypto';
import { invalid, Refusal } from './errors';
import { readPublicKey } from './signing-keys';

interface SignedFields {
  email: string;
  tier: string;
  expires: Day;
}

/** Checks a licence's signature. `read` gives null for fields that it does not accept. */
export function openLicence<T>(
  text: string,
  publicKey: string | null,
  read: (fields: SignedFields) => T | null,
): T {
  const key = readPublicKey(publicKey ?? '');
  if (!key)
    throw invalid(
      'licence',
      'No licence can be checked until TRISAGE_LICENCE_PUBLIC_KEY holds an Ed25519 public key.',
    );
  const [, encoded = '', signature = ''] = /^([\w-]+)\.([\w-]{86})$/.exec(text.trim()) ?? [];
  const payload = Buffer.from(encoded, 'base64url');
  const fields = encoded && verify(null, payload, key, Buffer.from(signature, 'base64url')) && parse(payload);
  const licence = fields && read(fields);
  if (!licence) throw invalid('licence', 'This licence is damaged, or was not signed for this service.');
  return licence;
}

function parse(payload: Buffer): SignedFields | null {
  try {
    const { email, tier, expires } = JSON.parse(payload.toString()) as Record<string, unknown>;
    const fields = { email: String(email), tier: String(tier), expires: String(expires) };
    return isDay(fields.expires) ? fields : null;
  } catch {
    return null;
  }
}

export interface LicenceTerms {
  name: string;
  /** Higher gives more. */
  rank: number;
  expires: string;
}

/** Refuses a licence that gives less than the one in force, or the same for a shorter time. */
export function refuseLowerLicence(next: LicenceTerms, held: LicenceTerms, today: string): void {
  const isLower = next.rank < held.rank || (next.rank === held.rank && next.expires < held.expires);
  if (!isLower || held.expires < today) return;
  throw new Refusal(
    'conflict',
    `The licence in force is ${held.name} until ${held.expires}. This one is ${next.name} until ${next.expires}.`,
    'licence',
  );
}
