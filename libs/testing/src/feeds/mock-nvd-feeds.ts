import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { DEFAULT_DAY, toInstant } from './defaults';
import { type NvdCve, nvdPage } from './nvd-builders';
import type { PublisherData } from './publisher-data';
import { NOT_FOUND, type Reply } from './reply';

const FIRST_YEAR = 2002;
const HOUR_MS = 3_600_000;
const RECENT_MS = 8 * 24 * HOUR_MS;

/** Answers for `nvdcve-2.0-NAME.json.gz` and `nvdcve-2.0-NAME.meta`. */
export function nvdFeedFile(data: PublisherData, fileName: string): Reply {
  const [, name, extension] = /^nvdcve-2\.0-(\d{4}|modified|recent)\.(json\.gz|meta)$/.exec(fileName) ?? [];
  const lastYear = data.now?.().getUTCFullYear() ?? Infinity;
  if (!name || Number(name) < FIRST_YEAR || Number(name) > lastYear) return NOT_FOUND;

  const all = data.nvdInFeeds ?? data.nvd;
  const lastChange = all
    .map(({ lastModified }) => lastModified)
    .sort()
    .at(-1);
  const timestamp = toInstant(data.nvdFeedTime ?? lastChange ?? DEFAULT_DAY);
  const cves = all.filter((cve) => belongsIn(name, cve, Date.parse(timestamp)));
  const json = Buffer.from(JSON.stringify(nvdPage(cves, { timestamp })));
  const gzipped = gzipSync(json);
  if (extension !== 'meta') return { status: 200, body: gzipped };

  const easternTime = new Date(Date.parse(timestamp) - 5 * HOUR_MS).toISOString().slice(0, 19);
  const lines = [
    `lastModifiedDate:${easternTime}-05:00`,
    `size:${json.length}`,
    `gzSize:${gzipped.length}`,
    `sha256:${createHash('sha256').update(json).digest('hex').toUpperCase()}`,
  ];
  return { status: 200, body: `${lines.join('\r\n')}\r\n` };
}

function belongsIn(name: string, cve: NvdCve, feedTime: number): boolean {
  if (/^\d/.test(name)) return Math.max(FIRST_YEAR, Number(cve.id.slice(4, 8))) === Number(name);
  return feedTime - Date.parse(toInstant(name === 'recent' ? cve.published : cve.lastModified)) <= RECENT_MS;
}
