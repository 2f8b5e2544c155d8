import type { FeedFile } from '../types';

/** The same for a file wherever it lies, gzipped or not. */
export function baseNameOf({ name }: FeedFile): string {
  return (name.split(/[/\\]/).at(-1) ?? name).replace(/\.gz$/i, '');
}
