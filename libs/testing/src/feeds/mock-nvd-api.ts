import { toInstant } from './defaults';
import { type NvdCve, nvdPage } from './nvd-builders';
import type { PublisherData } from './publisher-data';
import { jsonReply, type Reply } from './reply';

const RATE_WINDOW_MS = 30_000;
const LONGEST_RANGE_MS = 120 * 86_400_000;
const API_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?(Z|[+-]\d\d:\d\d)?$/;

/** NVD answers a bad request with an empty 404, and gives the cause in a header. */
const refusal = (message: string): Reply => ({ status: 404, headers: { message } });

const timeOf = (text: string): number => Date.parse(toInstant(text));

export class MockNvdApi {
  private admittedAt: number[] = [];

  constructor(private readonly data: PublisherData) {}

  answer(query: URLSearchParams, apiKey: string | undefined): Reply {
    if (apiKey !== undefined && apiKey !== this.data.nvdApiKey) return refusal('Invalid apiKey.');
    if (!this.admit(apiKey ? 50 : 5)) return { status: 429 };

    const ids = query.get('cveIds')?.split(',');
    if (ids && ids.length > 100) return refusal('cveIds cannot exceed 100 items.');
    let cves = this.data.nvd.filter(({ id }) => ids?.includes(id) ?? true);

    const start = query.get('lastModStartDate') ?? '';
    const end = query.get('lastModEndDate') ?? '';
    if (start || end) {
      if (!API_TIME.test(start) || !API_TIME.test(end)) return refusal('Invalid ISO 8601 date/time format.');
      const [from, to] = [timeOf(start), timeOf(end)];
      if (to < from) return refusal('The start date must precede the end date.');
      if (to - from > LONGEST_RANGE_MS) return refusal('Date range cannot exceed 120 days.');
      cves = cves.filter(({ lastModified }) => timeOf(lastModified) >= from && timeOf(lastModified) <= to);
    }
    return this.pageOf(cves, query);
  }

  private pageOf(cves: NvdCve[], query: URLSearchParams): Reply {
    const startIndex = Number(query.get('startIndex') ?? 0);
    const wanted = Number(query.get('resultsPerPage') ?? 2000);
    if (wanted > 2000) return refusal('resultsPerPage parameter cannot exceed 2000.');
    const page = cves
      .toSorted((a, b) => a.published.localeCompare(b.published))
      .slice(startIndex, startIndex + Math.min(wanted, this.data.nvdPageSize));
    const timestamp = this.data.now?.().toISOString();
    return jsonReply(nvdPage(page, { startIndex, totalResults: cves.length, timestamp }));
  }

  private admit(limit: number): boolean {
    const now = this.data.now?.().getTime();
    if (now === undefined) return true;
    this.admittedAt = this.admittedAt.filter((time) => now - time < RATE_WINDOW_MS);
    if (this.admittedAt.length >= limit) return false;
    this.admittedAt.push(now);
    return true;
  }
}
