import { hash } from 'node:crypto';

const HASH_CHARS = 12;

export function shortHash(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, HASH_CHARS);
}

/** A message without its numbers and paths, which change when lines shift or the checkout moves. */
export function stableText(message: string | null): string {
  const words = (message ?? '').split(/\s+/).filter((word) => !/[\\/]/.test(word));
  return words.join(' ').replace(/(?<![a-z_\d])\d+/gi, '#');
}
