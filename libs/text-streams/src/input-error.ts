const QUOTED_CHARS = 40;

/** A file that cannot be read as it is. The message is fit to show to the person who supplied it. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  /** Where in the file, such as `line 12`. Null when the fault is the file's as a whole. */
  readonly place: string | null;
  readonly reason: string;

  constructor(reason: string, place: string | null = null) {
    super(place === null ? reason : `${place}: ${reason}`);
    this.place = place;
    this.reason = reason;
  }
}

export class InputTooLargeError extends InputError {
  override readonly name: string = 'InputTooLargeError';
}

/** A value as an error message shows it. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > QUOTED_CHARS
    ? `${text.slice(0, QUOTED_CHARS).replace(/[\uD800-\uDBFF]$/, '')}…`
    : text;
}
