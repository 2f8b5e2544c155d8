import { withFileName } from '../feed-error';
import type { FeedFile, FeedReader, OnSkip } from '../types';
import { Tally } from './tally';

/** Makes a reader whose errors and skipped records name the file. */
export function feedReader<Result>(
  detect: (head: string) => boolean,
  read: (file: FeedFile, tally: Tally, onSkip: OnSkip) => Promise<Result>,
): FeedReader<Promise<Result>> {
  const reader = (file: FeedFile, onSkip: OnSkip): Promise<Result> =>
    withFileName(file.name, () => read(file, new Tally(file.name, onSkip), onSkip));
  return Object.assign(reader, { detect });
}
