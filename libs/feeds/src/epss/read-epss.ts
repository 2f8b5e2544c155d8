import { Readable } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { cveIdOfKey, cveKey } from '@trisage/cve-model';
import { InputError, parseDecimal, quoted } from '@trisage/text-streams';
import { forEachCsvRow } from '../files/csv-rows';
import { feedReader } from '../files/feed-reader';
import { textOf } from '../files/feed-text';
import { requireCveId } from '../files/ids';
import { InvalidRecord, type Tally } from '../files/tally';
import type { EpssSnapshot } from '../types';
import {
  epssRelease,
  ID_COLUMNS,
  isEpss,
  isEpssHeader,
  PERCENTILE_COLUMNS,
  SCORE_COLUMNS,
} from './epss-header';
import { EpssRows } from './epss-rows';

const COMMENT_CHARS = 8192;
const PLAIN_HEADER = /^(#.*\r?\n)?cve,epss,percentile\r?\n/;
// A file that stops at a delimiter, a decimal point or an exponent was cut inside its last number.
const CUT_NUMBER = /\d(\.|e-?|[,;\t])$/i;

/** Reads one day's EPSS scores. */
export const readEpss = feedReader(isEpss, async (file, tally, onSkip): Promise<EpssSnapshot> => {
  const text = await readAll(textOf(file));
  const rows = readPlainLayout(text) ?? (await readAnyLayout(text, tally));
  const columns = rows.sorted((key) => onSkip(`${file.name}: ${cveIdOfKey(key)} is listed twice`));
  return { ...epssRelease(text.slice(0, COMMENT_CHARS), file.name), ...columns };
});

/** Several times faster than a CSV parser. Null unless every line is just as the publisher writes it. */
function readPlainLayout(text: string): EpssRows | null {
  const plainRow = /(CVE-\d{4}-\d{4,10}),(\d[\d.e-]*),(\d[\d.e-]*)\r?\n/y;
  plainRow.lastIndex = PLAIN_HEADER.exec(text)?.[0].length ?? text.length;
  const rows = new EpssRows();
  do {
    const match = plainRow.exec(text);
    if (!match) return null;
    const score = Number(match[2]);
    const percentile = Number(match[3]);
    if (!(score <= 1 && percentile <= 1)) return null;
    rows.add(cveKey(match[1] ?? ''), score, percentile);
  } while (plainRow.lastIndex < text.length);
  return rows;
}

async function readAnyLayout(text: string, tally: Tally): Promise<EpssRows> {
  const rows = new EpssRows();
  let lastPlace = '';
  await forEachCsvRow(Readable.from([text]), isEpssHeader, tally, (row, place) => {
    lastPlace = place;
    tally.take(place, () => {
      const key = cveKey(requireCveId(row.get(...ID_COLUMNS)));
      const percentile = row.get(...PERCENTILE_COLUMNS);
      const score = probability('score', row.get(...SCORE_COLUMNS));
      rows.add(key, score, percentile ? probability('percentile', percentile) : NaN);
    });
  });
  if (lastPlace && CUT_NUMBER.test(text.slice(-3)))
    throw new InputError('the last row is cut short', lastPlace);
  tally.assertSomeUsed('EPSS score');
  return rows;
}

function probability(what: string, cell: string | null): number {
  const isPercentage = cell?.endsWith('%');
  const number = parseDecimal(isPercentage ? cell?.slice(0, -1) : cell) ?? NaN;
  // Rounded, since 57.3 / 100 is 0.573 only nearly.
  const value = isPercentage ? Number((number / 100).toPrecision(12)) : number;
  if (value >= 0 && value <= 1) return value;
  throw new InvalidRecord(`the ${what} should be a number from 0 to 1, but is ${quoted(cell ?? undefined)}`);
}
