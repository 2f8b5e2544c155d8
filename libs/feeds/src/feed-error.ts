import { InputError } from '@trisage/text-streams';

/** A feed that could not be fetched or read. The message names the file or URL, the place and the cause. */
export class FeedError extends Error {
  override readonly name = 'FeedError';
  /** The HTTP status, where a server refused. */
  readonly status: number | null;

  constructor(
    readonly source: string,
    readonly reason: string,
    { status, cause }: { status?: number | null; cause?: unknown } = {},
  ) {
    super(`${source}: ${reason}`, { cause });
    this.status = status ?? null;
  }

  /** The bytes arrived, but could not be used. */
  get isAboutContent(): boolean {
    return this.cause instanceof InputError;
  }
}
