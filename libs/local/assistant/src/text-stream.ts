import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';

export function DescribeStream(summary: string, refusals: Record<number, string>): MethodDecorator {
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiResponse({
      status: 200,
      description: 'Markdown, sent as it is written. A failure in mid-stream is told in the text.',
      content: { 'text/plain': { schema: { type: 'string' } } },
    }),
    ...Object.entries(refusals).map(([status, description]) =>
      ApiResponse({ status: Number(status), description }),
    ),
  );
}

/** Aborts once the client has left or been answered. */
export function departureOf({ raw }: FastifyReply): AbortSignal {
  const gone = new AbortController();
  if (raw.destroyed) gone.abort();
  else raw.once('close', () => gone.abort());
  return gone.signal;
}

/** Waits for the first piece, so that a failure before it is still answered with its own status. */
export async function streamOf(reply: FastifyReply, pieces: AsyncGenerator<string>): Promise<Readable> {
  const first = await pieces.next();
  async function* all(): AsyncGenerator<string> {
    if (!first.done) yield first.value;
    yield* pieces;
  }
  // The last header keeps nginx from holding the pieces back.
  void reply
    .type('text/plain; charset=utf-8')
    .headers({ 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
  return Readable.from(all());
}
