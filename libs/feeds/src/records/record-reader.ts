import { toFeedError } from '../feed-error';
import { type DocumentFormat, documentsOf } from '../files/documents';
import { textOf } from '../files/feed-text';
import { readJsonRecords } from '../files/json-records';
import { Tally } from '../files/tally';
import type { FeedFile, FeedReader, OnSkip } from '../types';

const BATCH_SIZE = 500;

export interface RecordFormat<Item> extends DocumentFormat {
  /** What one record is called in messages. */
  recordName: string;
  /** Returns true if the document itself says that it has no records. */
  parse(text: AsyncIterable<string>, tally: Tally): AsyncGenerator<Item[], boolean>;
}

/** Makes a reader of plain, gzipped and zipped files. It yields batches, and throws if a file turns out to be cut off. */
export function recordReader<Item>(format: RecordFormat<Item>): FeedReader<AsyncIterable<Item[]>> {
  async function* read(file: FeedFile, onSkip: OnSkip): AsyncIterable<Item[]> {
    const tally = new Tally(file.name, onSkip);
    let isEmptyByDesign = false;

    async function* recordsOf(document: FeedFile): AsyncIterable<Item[]> {
      tally.source = document.name;
      try {
        if (yield* format.parse(textOf(document), tally)) isEmptyByDesign = true;
      } catch (error) {
        throw toFeedError(document.name, error);
      }
    }

    try {
      let batch: Item[] = [];
      for await (const document of documentsOf(file, format)) {
        for await (const records of recordsOf(document)) {
          for (const record of records) {
            if (batch.push(record) < BATCH_SIZE) continue;
            yield batch;
            batch = [];
          }
        }
      }
      if (!isEmptyByDesign) tally.assertSomeUsed(format.recordName);
      if (batch.length > 0) yield batch;
    } catch (error) {
      throw toFeedError(file.name, error);
    }
  }
  return Object.assign(read, { detect: format.detect });
}

/** The parser of a format that is one JSON record, an array of them, or one on each line. */
export function jsonRecordParser<Item>(toItem: (value: unknown) => Item): RecordFormat<Item>['parse'] {
  return async function* (text, tally) {
    for await (const items of readJsonRecords(text, tally))
      yield items.flatMap(({ value, line }) => tally.take(`line ${line}`, () => toItem(value)) ?? []);
    return false;
  };
}
