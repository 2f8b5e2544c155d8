import { HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import type { Snapshot, SnapshotStore } from './snapshot-store';

/** Answers with a snapshot, a range of it, or word that the client has it already. */
export function sendSnapshot(
  { headers, method }: FastifyRequest,
  reply: FastifyReply,
  { id, dataset, asOf, bytes, sha256 }: Snapshot,
  store: SnapshotStore,
): void {
  const etag = `"${sha256}"`;
  void reply.headers({ etag, 'accept-ranges': 'bytes', 'cache-control': 'private, no-cache' });
  const held = headers['if-none-match']?.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (held?.includes(etag) || held?.includes('*')) return void reply.status(304).send();

  // A download resumed after a new snapshot must start again, or it would join two files.
  const range = (headers['if-range'] ?? etag) === etag ? rangeOf(headers.range, bytes) : null;
  const [start, end] = range ?? [0, bytes - 1];
  if (start >= bytes) {
    void reply.header('content-range', `bytes */${bytes}`);
    throw new HttpException(`The range lies outside the file, which has ${bytes} bytes.`, 416);
  }
  if (range) void reply.status(206).header('content-range', `bytes ${start}-${end}/${bytes}`);
  void reply
    .type('application/gzip')
    .header('content-length', end - start + 1)
    .header('content-disposition', `attachment; filename="${dataset}-${asOf}.ndjson.gz"`)
    .send(Readable.from(method === 'HEAD' ? [] : store.read(id, start, end), { objectMode: false }));
}

/** Null for anything but one well-formed range of bytes: HTTP lets a server ignore the rest. */
function rangeOf(header: string | undefined, size: number): [start: number, end: number] | null {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header ?? '') ?? [];
  if (!first) return last ? [Math.max(0, size - Number(last)), size - 1] : null;
  if (!last) return [Number(first), size - 1];
  return Number(last) < Number(first) ? null : [Number(first), Math.min(Number(last), size - 1)];
}
