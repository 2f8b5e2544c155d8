const LATIN_ACCENTS = /(?<=\p{Script=Latin})\p{M}+/gu;
const GENERIC_WORDS = /^the\s+|\s+(group|team|gang|ransomware)$/gi;
const LONGEST_SLUG = 60;

/** A name without its case, spaces, punctuation and Latin accents. In other scripts, marks tell words apart. */
export function nameKey(name: string): string {
  return folded(name).replace(/[^\p{L}\p{N}\p{M}]/gu, '');
}

/** The same for "Turla" and "Turla Group". */
export function stemKey(name: string): string {
  return nameKey(name.trim().replace(GENERIC_WORDS, ''));
}

/** Drops respellings of an earlier name, and names that are punctuation alone. */
export function distinctNames(names: readonly string[]): string[] {
  const seen = new Set(['']);
  return names.filter((name) => {
    const key = nameKey(name);
    return !seen.has(key) && seen.add(key);
  });
}

export function slugOf(name: string): string {
  const words = folded(name).match(/[a-z0-9]+/g) ?? ['actor'];
  return words.join('-').slice(0, LONGEST_SLUG).replace(/-$/, '');
}

function folded(name: string): string {
  // Through upper case, so that ß meets SS and ς meets σ.
  return name.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replace(LATIN_ACCENTS, '');
}
