import { InputError } from '@trisage/text-streams';
import { documentsOf } from '../files/documents';
import { textOf } from '../files/feed-text';
import { namingFailures } from '../files/read-failure';
import { Tally } from '../files/tally';
import type { FeedFile, KnowledgePart, KnowledgeReader } from '../types';

export interface KnowledgeFormat {
  /** What a file of this format is called in messages. */
  fileName: string;
  detect(head: string): boolean;
  parse(text: AsyncIterable<string>, tally: Tally, file: FeedFile): Promise<KnowledgePart[]>;
}

/** Makes a reader of plain, gzipped and zipped files from a format's parser. */
export function knowledgeReader(format: KnowledgeFormat): KnowledgeReader {
  return (file, onSkip) =>
    namingFailures(file.name, async () => {
      const parts: KnowledgePart[][] = [];
      for await (const document of documentsOf(file, format.detect)) {
        const tally = new Tally(document.name, onSkip);
        parts.push(
          await namingFailures(document.name, () => format.parse(textOf(document), tally, document)),
        );
      }
      if (parts.length === 0) throw new InputError(`the zip holds no ${format.fileName}`);
      return parts.flat();
    });
}
