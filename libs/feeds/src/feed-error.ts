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

const EXPLANATIONS: Record<string, string> = {
  EACCES: 'permission denied',
  EISDIR: 'it is a folder, not a file',
  ENOENT: 'there is no such file or folder',
  ENOSPC: 'the disk is full',
  Z_BUF_ERROR: 'the compressed data is cut off',
  Z_DATA_ERROR: 'the compressed data is corrupt',
};

/** The code that Node gives a failure of the file system, the network or zlib. */
export function codeOf(error: unknown): string | null {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : null;
}

export function explain(error: unknown): string {
  const code = codeOf(error);
  return EXPLANATIONS[code ?? ''] ?? ((error as Partial<Error> | null)?.message || code || String(error));
}

/** Adds the file's name to an input or disk error. Anything else is a bug, and is returned unchanged. */
export function toFeedError(name: string, error: unknown): unknown {
  const isFault = error instanceof InputError || codeOf(error) !== null;
  return isFault ? new FeedError(name, explain(error), { cause: error }) : error;
}

export async function withFileName<T>(name: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw toFeedError(name, error);
  }
}
