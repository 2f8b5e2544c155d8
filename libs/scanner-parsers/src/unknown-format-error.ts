import { InputError, quoted, xmlRootName } from '@trisage/text-streams';
import { namingColumnOf, nearestMapping, type NearMapping } from './formats/csv/choose';
import { columnOfFindings } from './formats/csv/guess';
import { guessHeader } from './formats/csv/table';
import { formats } from './formats/registry';
import type { CsvMapping } from './types';

export class UnknownFormatError extends InputError {
  override readonly name: string = 'UnknownFormatError';

  constructor(problem: string) {
    super(`${problem}. Supported formats: ${formats.map((format) => format.name).join(', ')}`);
  }
}

/** A table that a mapping could read. Its `name` stays that of any unknown format. */
export class UnmappedCsvError extends UnknownFormatError {
  constructor(near?: NearMapping, findingsColumn?: string) {
    const hint = near
      ? ` It is like the files of ${quoted(near.mapping.name)}, but lacks the column ${quoted(near.lacking)}. Choose that with the mapping option, or make another mapping.`
      : '';
    const doubt = findingsColumn
      ? ` Its column ${quoted(findingsColumn)} suggests a list of findings; if it is an inventory, remove that column.`
      : '';
    super(
      `the file looks like CSV, but not a known kind of report.${doubt}${hint} Map its columns once on the console's Import page, and such files can be imported from then on`,
    );
  }
}

/* eslint-disable no-control-regex */
const APPEARANCES: readonly [RegExp, string][] = [
  [/^$/, 'the file is empty'],
  [/^PK[\x03\x05]/, 'the file looks like a zip archive or an Office document; unpack or export it first'],
  [/^%PDF-/, 'the file looks like a PDF document; export the scan in a format meant for programs'],
  [/^SQLite format/, 'the file looks like a database; export the scan from the scanner'],
  [/^[^]{0,200}[\x01-\x08\x0e-\x1a]/, 'the file looks like binary data'],
  [/<items burpVersion=/, "the file looks like Burp Suite's saved traffic; report the issues as XML instead"],
  [/^(?:# Nmap|Starting Nmap) \d/, "the file looks like Nmap's text output; run Nmap with -oX"],
  [
    /^\[[\w:.-]+\] \[[a-z]+\] \[(?:info|low|medium|high|critical|unknown)\] /m,
    "the file looks like Nuclei's text output; run Nuclei with -jsonl",
  ],
  [/^(?:null|\[\s*\]|\{\s*\})$/, 'the file holds empty JSON, which does not say what was scanned'],
  [/^(?:\{|\[\s*[{["])/, 'the file is JSON, but not a known kind of report'],
];
/* eslint-enable no-control-regex */

export function refusalOfUnknownFile(head: string, mappings: readonly CsvMapping[] = []): UnknownFormatError {
  const appearance = appearanceOf(head);
  if (appearance) return new UnknownFormatError(appearance);
  const header = guessHeader(head);
  return /^(?:[^\n,;\t]{0,80}[,;\t]){3}/.test(head.trim()) || header
    ? new UnmappedCsvError(nearestMapping(header ?? [], mappings))
    : new UnknownFormatError('the file is text, but not a known kind of report');
}

/** A list of findings that names their owners would pass for an inventory, which keeps none of them. */
export function refuseListOfFindings(head: string, mappings: readonly CsvMapping[] = []): void {
  const header = guessHeader(head) ?? [];
  const near = nearestMapping(header, mappings);
  const column = columnOfFindings(header) ?? (near && namingColumnOf(near.mapping, header));
  if (column) throw new UnmappedCsvError(near, column);
}

/** Says what a file seems to be, without quoting it: it could be a file of secrets picked by mistake. */
function appearanceOf(head: string): string | null {
  const text = head.trim();
  const appearance = APPEARANCES.find(([pattern]) => pattern.test(text));
  if (appearance) return appearance[1];

  const root = text.startsWith('<') ? xmlRootName(text) : null;
  if (root?.toLowerCase() === 'html' || /^<!doctype html/i.test(text))
    return 'the file looks like an HTML page, such as a sign-in page or a report meant for reading';
  if (root)
    return `the file is XML with the root <${root.slice(0, 60)}>, which is not a known kind of report`;
  return null;
}
