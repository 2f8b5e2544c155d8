import { inBatches } from '@trisage/collections';
import { parseCveId, type SourceRecord } from '@trisage/cve-model';
import { FeedError, toFeedError } from '../feed-error';
import { Tally } from '../files/tally';
import { ACCEPT_GZIP } from '../network/fetch-bytes';
import { get, type HttpResponse } from '../network/http';
import type { NetworkOptions } from '../network/network-options';
import { type TimeoutOptions, withTimeout } from '../network/timeout';
import { httpErrorOf, retryAfterMs } from '../network/http-error';
import { TransientError, withRetries } from '../network/retry';
import { RollingLimiter } from '../network/rolling-limiter';
import { displayUrl, parseWebUrl } from '../network/urls';
import type { OnSkip } from '../types';
import { type ApiPage, readApiPage } from './api-page';
import { toNvdRecord } from './nvd-record';

// NVD's 30 seconds and one more, since it counts requests as they arrive, not as they leave.
const RATE_WINDOW_MS = 31_000;
const REQUESTS_WITH_KEY = 50;
const REQUESTS_WITHOUT_KEY = 5;
const LONGEST_RANGE_MS = 120 * 86_400_000;
const IDS_PER_REQUEST = 100;
/** A smaller page may hold only invalid records by chance, and refusing it would block every later sync. */
const MIN_PAGE_SIZE_TO_REFUSE = 10;

export interface NvdApiOptions extends NetworkOptions {
  url: string;
  apiKey?: string | null;
}

/** A place inside a window of changes. */
export interface NvdPosition {
  /** The window, as ISO text. */
  start: string;
  end: string;
  /** Of the next page. */
  index: number;
  /** How many results the window had, which shows later whether any have left it. */
  total: number;
}

export interface NvdChanges {
  records: SourceRecord[];
  /** Set on a window's last page: every change up to this time has now been given. */
  completeUntil: Date | null;
  /** Set on the other pages: where to go on after an interruption. */
  next: NvdPosition | null;
}

/** A client of NVD's CVE API 2.0. Calls on one instance share its rate limit. */
export class NvdApi {
  private readonly apiKey: string | null;
  private readonly limiter: RollingLimiter;

  constructor(private readonly options: NvdApiOptions) {
    this.apiKey = options.apiKey?.trim() || null;
    this.limiter = new RollingLimiter(this.apiKey ? REQUESTS_WITH_KEY : REQUESTS_WITHOUT_KEY, RATE_WINDOW_MS);
  }

  /** The records modified in a span of any length, page by page. A record may come twice. */
  async *changesSince(
    from: Date,
    to: Date,
    onSkip: OnSkip,
    resumeAt?: NvdPosition,
  ): AsyncIterable<NvdChanges> {
    for (let start = resumeAt ? new Date(resumeAt.start) : from; start < to; resumeAt = undefined) {
      const end = new Date(resumeAt?.end ?? Math.min(start.getTime() + LONGEST_RANGE_MS, to.getTime()));
      const filter = { lastModStartDate: apiTime(start), lastModEndDate: apiTime(end) };
      const window = { start: start.toISOString(), end: end.toISOString() };
      for await (const { records, isLast, ...place } of this.pages(filter, onSkip, this.options, resumeAt)) {
        yield { records, completeUntil: isLast ? end : null, next: isLast ? null : { ...window, ...place } };
      }
      start = end;
    }
  }

  /** The records that NVD has for these ids. With `timeoutMs`, it fails rather than take longer. */
  async byIds(
    ids: readonly string[],
    onSkip: OnSkip,
    { timeoutMs }: { timeoutMs?: number } = {},
  ): Promise<SourceRecord[]> {
    // One malformed id would have NVD refuse the other 99.
    const wanted = [...new Set(ids.flatMap((id) => parseCveId(id) ?? []))];
    const fetchAll = async (options: TimeoutOptions): Promise<SourceRecord[]> => {
      const found: SourceRecord[] = [];
      for (const batch of inBatches(wanted, IDS_PER_REQUEST)) {
        const filter = { cveIds: batch.join(',') };
        for await (const { records } of this.pages(filter, onSkip, options)) found.push(...records);
      }
      return found;
    };
    if (timeoutMs === undefined) return fetchAll(this.options);
    return withTimeout(this.source, timeoutMs, this.options, fetchAll);
  }

  private get source(): string {
    return displayUrl(parseWebUrl(this.options.url));
  }

  private async *pages(
    filter: Record<string, string>,
    onSkip: OnSkip,
    options: TimeoutOptions,
    from = { index: 0, total: 0 },
  ): AsyncIterable<{ records: SourceRecord[]; isLast: boolean; index: number; total: number }> {
    let knownTotal = from.total;
    for (let index = from.index, isLast = false; !isLast;) {
      const page = await withRetries(options, () => this.fetchPage(filter, index, options));
      const departed = knownTotal - page.totalResults;
      knownTotal = page.totalResults;
      if (departed > 0 && index > 0) {
        // Records modified again have left the window, moving unseen ones onto pages already read.
        index = Math.max(0, index - departed);
        continue;
      }
      const records = this.recordsOf(page, index, onSkip);
      index += page.entries.length;
      isLast = index >= page.totalResults;
      yield { records, isLast, index, total: knownTotal };
    }
  }

  private recordsOf({ entries }: ApiPage, startIndex: number, onSkip: OnSkip): SourceRecord[] {
    const tally = new Tally(this.source, onSkip);
    try {
      const records = entries.flatMap(
        (entry, index) => tally.take(`result ${startIndex + index + 1}`, () => toNvdRecord(entry)) ?? [],
      );
      if (entries.length >= MIN_PAGE_SIZE_TO_REFUSE) tally.assertSomeUsed('NVD 2.0 record');
      return records;
    } catch (error) {
      throw toFeedError(this.source, error);
    }
  }

  private async fetchPage(
    filter: Record<string, string>,
    startIndex: number,
    options: TimeoutOptions,
  ): Promise<ApiPage> {
    const url = parseWebUrl(this.options.url);
    for (const [name, value] of Object.entries(filter)) url.searchParams.set(name, value);
    url.searchParams.set('startIndex', String(startIndex));

    const now = options.now().getTime();
    // Asked before booking, so that callers who give up do not push the others further back.
    options.assertCanWait?.(this.limiter.waitAt(now));
    const waitMs = this.limiter.book(now);
    if (waitMs > 0) await options.sleep(waitMs, options.signal);

    const secretHeaders = this.apiKey ? { apiKey: this.apiKey } : undefined;
    const response = await get({ url, headers: ACCEPT_GZIP, secretHeaders }, options);
    if (response.status !== 200) throw this.httpErrorOf(response, options.now());
    return readApiPage(response, startIndex);
  }

  private httpErrorOf(response: HttpResponse, now: Date): FeedError {
    const { status, headers } = response;
    const usual = httpErrorOf(response, now);
    if (status === 403 || status === 429) {
      const waitMs = Math.max(RATE_WINDOW_MS, retryAfterMs(response, now));
      this.limiter.holdUntil(now.getTime() + waitMs);
      return new TransientError(usual.source, `${usual.reason}, as NVD does over its rate limit`, {
        status,
        waitMs,
      });
    }
    const message = headers['message']?.toString();
    if (status !== 404 || !message) return usual;
    const shown = this.apiKey ? message.replaceAll(this.apiKey, '…') : message;
    return new FeedError(usual.source, `NVD refused the request: "${shown}"`, { status });
  }
}

function apiTime(time: Date): string {
  return time.toISOString().replace('Z', '+00:00');
}
