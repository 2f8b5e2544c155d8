export function isNumber(text: string): boolean {
  return /^\d+$/.test(text);
}

export function isZero(text: string): boolean {
  return /^0*$/.test(text);
}

/** The length goes first, so that a number of any size sorts exactly. No digits count as zero. */
export function numberKey(digits = ''): string {
  const significant = digits.replace(/^0+/, '');
  return String.fromCharCode(significant.length >>> 16, significant.length & 0xffff) + significant;
}

/** Ends in the lowest character, so that a word sorts before a longer one that starts with it. */
export function textKey(text: string): string {
  return `${text}\0`;
}

/** Part by part, with a list before a longer one that starts with it. */
export function listKey(keys: readonly string[]): string {
  return `${keys.map((key) => `1${key}`).join('')}0`;
}

/** For dotted numbers in which 1.2 and 1.2.0 are the same. */
export function releaseKey(dotted: string): string {
  const numbers = dotted.split('.');
  dropTrailing(numbers, isZero);
  return listKey(numbers.map((number) => numberKey(number)));
}

/** One character for each kind of part, which sort in the order given. */
export function ranks<Kind extends string>(...lowestFirst: Kind[]): Record<Kind, string> {
  const entries = lowestFirst.map((kind, index) => [kind, String.fromCharCode(65 + index)]);
  return Object.fromEntries(entries) as Record<Kind, string>;
}

export function dropTrailing<T>(items: T[], isDropped: (item: T) => boolean): void {
  items.length = items.findLastIndex((item) => !isDropped(item)) + 1;
}
