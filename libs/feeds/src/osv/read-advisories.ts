import { documentsOf } from '../files/documents';
import { textOf } from '../files/feed-text';
import { isJsonWith } from '../files/head';
import { readJsonRecords } from '../files/json-records';
import { toFeedError } from '../files/read-failure';
import { Tally } from '../files/tally';
import type { Advisory, FeedFile, OnSkip } from '../types';
import { toAdvisory } from './advisory';

const BATCH_SIZE = 1000;
const MEMBER_NAME = /\/[A-Z]+-[\w:.-]*\d[\w:.-]*\.json$/;
const OSV_KEY = /"(schema_version|aliases|upstream|affected|details|withdrawn)"\s*:/;
/** Scanners quote OSV records inside their reports, so the record has to be the outermost object. */
const OPENS_AS_RECORD =
  /^\s*(\[\s*)?\{\s*"(schema_version|id|modified|published|withdrawn|aliases|upstream|related|summary|details|severity|affected|references|credits|database_specific)"/;

export function isOsv(head: string): boolean {
  return isJsonWith(
    head,
    OPENS_AS_RECORD,
    /"id"\s*:\s*"[A-Za-z][\w.]*-/,
    OSV_KEY,
    /"(modified|schema_version)"\s*:\s*"/,
  );
}

/** Reads OSV records: one, an array, one per line, or a zip of any of these. */
export async function* readAdvisories(file: FeedFile, onSkip: OnSkip): AsyncIterable<Advisory[]> {
  const tally = new Tally(file.name, onSkip);
  try {
    let batch: Advisory[] = [];
    for await (const document of documentsOf(file, isOsv, MEMBER_NAME)) {
      for await (const advisory of advisoriesIn(document, tally)) {
        if (batch.push(advisory) < BATCH_SIZE) continue;
        yield batch;
        batch = [];
      }
    }
    tally.assertSomeUsed('OSV advisory');
    if (batch.length > 0) yield batch;
  } catch (error) {
    throw toFeedError(file.name, error);
  }
}

async function* advisoriesIn(document: FeedFile, tally: Tally): AsyncIterable<Advisory> {
  tally.source = document.name;
  try {
    for await (const records of readJsonRecords(textOf(document), tally)) {
      yield* records.flatMap(({ value, line }) => tally.take(`line ${line}`, () => toAdvisory(value)) ?? []);
    }
  } catch (error) {
    throw toFeedError(document.name, error);
  }
}
