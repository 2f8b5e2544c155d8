import type { SourceRecord } from '@trisage/cve-model';
import { textOf } from '../files/feed-text';
import { toFeedError } from '../files/read-failure';
import { headOf } from '../files/head';
import { Tally } from '../files/tally';
import { isZip, zipMembers } from '../files/zip';
import type { FeedFile, RecordReader } from '../types';

const BATCH_SIZE = 500;

export interface RecordFormat {
  /** What one record is called in messages. */
  recordName: string;
  detect(head: string): boolean;
  /** Members of a zip with such a name are read without a look at their content first. */
  memberName: RegExp;
  /** Returns true if the document itself says that it has no records. */
  parse(text: AsyncIterable<string>, tally: Tally): AsyncGenerator<SourceRecord[], boolean>;
}

/** Makes a reader of plain, gzipped and zipped files from a format's parser. */
export function recordReader(format: RecordFormat): RecordReader {
  return async function* (file, onSkip) {
    const tally = new Tally(file.name, onSkip);
    let isEmptyByDesign = false;

    async function* recordsOf(document: FeedFile): AsyncIterable<SourceRecord[]> {
      tally.source = document.name;
      try {
        if (yield* format.parse(textOf(document), tally)) isEmptyByDesign = true;
      } catch (error) {
        throw toFeedError(document.name, error);
      }
    }

    try {
      let batch: SourceRecord[] = [];
      for await (const document of (await isZip(file)) ? documentsIn(file, format) : [file]) {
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
  };
}

/** The members that are in this format. A zip in the zip is opened too, but none below that. */
async function* documentsIn(zip: FeedFile, format: RecordFormat, nested = false): AsyncIterable<FeedFile> {
  for await (const member of zipMembers(zip)) {
    if (format.memberName.test(member.name)) yield member;
    else if (!nested && (await isZip(member))) yield* documentsIn(member, format, true);
    else if (format.detect(await headOf(member))) yield member;
  }
}
