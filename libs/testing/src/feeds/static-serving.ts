import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { gzipSync } from 'node:zlib';
import type { PublisherData } from './publisher-data';
import type { Reply } from './reply';

/** Adds what a web server adds to a file: its encoding, an ETag with `If-None-Match`, and `Range` with `If-Range`. */
export function serveStatically(file: Reply, request: IncomingHttpHeaders, data: PublisherData): Reply {
  if (file.status !== 200) return file;
  const body = data.compresses ? gzipSync(file.body ?? '') : Buffer.from(file.body ?? '');
  const etag = `"${createHash('sha256').update(body).digest('hex').slice(0, 16)}"`;
  const headers = { ...file.headers, etag, ...(data.compresses && { 'content-encoding': 'gzip' }) };
  if (request['if-none-match'] === etag) return { status: 304, headers: { etag } };

  const range = /^bytes=(\d+)-$/.exec(request.range ?? '');
  if (!range || !data.honoursRanges || (request['if-range'] ?? etag) !== etag) {
    return { status: 200, headers, body };
  }
  const start = Number(range[1]);
  if (start >= body.length) return { status: 416, headers: { 'content-range': `bytes */${body.length}` } };
  return {
    status: 206,
    headers: { ...headers, 'content-range': `bytes ${start}-${body.length - 1}/${body.length}` },
    body: body.subarray(start),
  };
}
