import type { Confidence, DistroRating, FixState } from '@trisage/cve-model';
import { asText } from '@trisage/text-streams';

const DISTRIBUTION =
  /^(?:debian|ubuntu|red ?hat|rhel|centos|fedora|alma|rocky|oracle|amazon|alas|suse|sles|opensuse|photon|arch|(?:cbl-)?mariner|azure)/i;

export const confidenceOfWord = lookup<Confidence>({
  certain: ['certain', 'confirmed', 'high'],
  firm: ['firm', 'medium'],
  tentative: ['tentative', 'low'],
});

const ratingOfWord = lookup<DistroRating>({
  negligible: ['negligible', 'unimportant'],
  low: ['low'],
  medium: ['medium', 'moderate'],
  high: ['high', 'important'],
  critical: ['critical'],
});

export const fixStateOfWord = lookup<FixState>({
  fixed: ['fixed'],
  not_fixed: ['affected', 'notfixed', 'noneavailable'],
  deferred: ['fixdeferred'],
  will_not_fix: ['willnotfix', 'wontfix'],
  end_of_life: ['endoflife'],
});

/** Null unless `source`, who gave the rating, is a distribution. Only distributions say "negligible". */
export function distroRatingOf(word: unknown, source: unknown): DistroRating | null {
  const rating = ratingOfWord(word);
  return rating === 'negligible' || DISTRIBUTION.test(asText(source) ?? '') ? rating : null;
}

/** Forgives letter case and punctuation. */
function lookup<Value extends string>(spellings: Record<Value, string[]>): (word: unknown) => Value | null {
  const entries = Object.entries(spellings) as [Value, string[]][];
  const values = new Map(entries.flatMap(([value, words]) => words.map((word) => [word, value] as const)));
  return (word) =>
    values.get(
      asText(word)
        ?.toLowerCase()
        .replace(/[^a-z]/g, '') ?? '',
    ) ?? null;
}
