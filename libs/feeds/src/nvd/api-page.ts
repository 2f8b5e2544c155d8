import { asNumber, asObject, parseJson } from '@trisage/text-streams';
import { FeedError } from '../feed-error';
import { wholeBodyOf } from '../network/fetch-bytes';
import type { HttpResponse } from '../network/http';
import { TransientError } from '../network/retry';
import { displayUrl } from '../network/urls';
import { countMismatch } from './read-nvd';

export interface ApiPage {
  totalResults: number;
  entries: unknown[];
}

/** Reads a whole page. NVD under load sends incomplete ones with status 200, which are worth asking for again. */
export async function readApiPage(response: HttpResponse, startIndex: number): Promise<ApiPage> {
  const source = displayUrl(response.url);
  const text = (await wholeBodyOf(response)).toString();
  const json = parseJson(text);
  if (json === undefined && /^\s*(\{|$)/.test(text)) throw new TransientError(source, 'the reply is cut off');

  const page = asObject(json) ?? {};
  const totalResults = asNumber(page['totalResults']);
  const entries = page['vulnerabilities'];
  if (totalResults === null || !Array.isArray(entries)) {
    const kind = /^\s*</.test(text) ? 'an HTML page, not' : 'not';
    throw new FeedError(source, `the reply is ${kind} a page of the NVD CVE API`);
  }
  const declared = asNumber(page['resultsPerPage']);
  if (declared !== entries.length) throw new TransientError(source, countMismatch(declared, entries.length));
  if (entries.length === 0 && startIndex < totalResults) {
    throw new TransientError(source, `the page at ${startIndex} of ${totalResults} results is empty`);
  }
  return { totalResults, entries };
}
