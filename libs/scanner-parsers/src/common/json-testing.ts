import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { asObject } from '@trisage/text-streams';
import { readReport } from '../read-report';
import type { FormatId, Report } from '../types';

export function fixtureOf(format: FormatId, name: string): string {
  return readFileSync(join(__dirname, '../formats', format, 'fixtures', name), 'utf8');
}

/** Takes a file's text, or a value to write as JSON. */
export function read(content: string | object): Promise<Report> {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  return readReport(Readable.from([Buffer.from(text)]));
}

export function withKeysReversed(json: string): string {
  return JSON.stringify(JSON.parse(json), (_key, value: unknown) => {
    const object = asObject(value);
    return object ? Object.fromEntries(Object.entries(object).reverse()) : value;
  });
}
