import { InputError } from '@trisage/text-streams';
import { FeedError } from '../feed-error';
import { codeOf, explain } from '../system-error';

/** Puts the file's name on a fault of its content or of the disk. Anything else is a bug, and stays as it is. */
export function toFeedError(name: string, error: unknown): unknown {
  const isFault = error instanceof InputError || codeOf(error) !== null;
  return isFault ? new FeedError(name, explain(error), { cause: error }) : error;
}

export async function namingFailures<T>(name: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw toFeedError(name, error);
  }
}
