import { hash, verify } from '@node-rs/argon2';
import { randomBytes } from 'node:crypto';

/** Argon2id, the library's default, at 19 MiB and two passes. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** Normalised, since keyboards compose the same letter in different ways. */
export function hashPassword(password: string): Promise<string> {
  return hash(password.normalize('NFKC'), COST);
}

/** Takes as long without a hash as with one, so that the time does not tell which addresses exist. */
export function isPassword(password: string, passwordHash: string | null): Promise<boolean> {
  return passwordHash
    ? verify(passwordHash, password.normalize('NFKC'))
    : hashPassword(password).then(() => false);
}

/** Empty when the header holds no bearer token. */
export function bearerOf(authorization = ''): string {
  return /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';
}
