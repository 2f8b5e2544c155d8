import { readHead } from '@trisage/text-streams';
import { withFileName } from '../feed-error';
import type { FeedFile } from '../types';
import { startsAsJson } from './feed-text';

const HEAD_CHARS = 8192;
const JSON_SCHEMA = /"\$schema"\s*:\s*"https?:\/\/json-schema\.org/;

/** As much of a file's text as it takes to tell what the file is. */
export function headOf(file: FeedFile): Promise<string> {
  return withFileName(file.name, () => readHead(file.open(), HEAD_CHARS));
}

/** Whether this is the start of JSON data with all these marks. A schema for the data has them too. */
export function isJsonWith(head: string, ...marks: RegExp[]): boolean {
  return startsAsJson(head) && marks.every((mark) => mark.test(head)) && !JSON_SCHEMA.test(head);
}
