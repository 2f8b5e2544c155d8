import { InputError } from '@trisage/text-streams';
import { withFileName } from '../feed-error';
import { type DocumentFormat, documentsOf } from '../files/documents';
import { feedReader } from '../files/feed-reader';
import { textOf } from '../files/feed-text';
import { Tally } from '../files/tally';
import type { FeedFile, FeedReader, KnowledgePart } from '../types';

export interface KnowledgeFormat extends DocumentFormat {
  /** What a file of this format is called in messages. */
  fileName: string;
  parse(text: AsyncIterable<string>, tally: Tally, file: FeedFile): Promise<KnowledgePart[]>;
}

/** Makes a reader of plain, gzipped and zipped files from a format's parser. */
export function knowledgeReader(format: KnowledgeFormat): FeedReader<Promise<KnowledgePart[]>> {
  return feedReader(format.detect, async (file, _tally, onSkip) => {
    const parts: KnowledgePart[][] = [];
    for await (const document of documentsOf(file, format)) {
      const tally = new Tally(document.name, onSkip);
      parts.push(await withFileName(document.name, () => format.parse(textOf(document), tally, document)));
    }
    if (parts.length === 0) throw new InputError(`the zip holds no ${format.fileName}`);
    return parts.flat();
  });
}
