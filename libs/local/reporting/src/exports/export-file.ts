import { applyDecorators, StreamableFile, type Type } from '@nestjs/common';
import { ApiExtraModels, ApiOperation, ApiResponse, getSchemaPath } from '@nestjs/swagger';
import { csvLines } from '@trisage/text-streams';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';
import { dispositionOf, MEDIA_TYPES } from '../download';

/** Without it, Excel reads UTF-8 in the local code page. */
const BYTE_ORDER_MARK = '\ufeff';

export type CsvColumns<Row> = Record<string, (row: Row) => unknown>;

export interface Dataset<Row> {
  name: string;
  /** The name of its list in JSON. */
  key: string;
  /** All that match, and whether the limit leaves some of them out. */
  total: number;
  truncated: boolean;
  columns: CsvColumns<Row>;
  batches: AsyncIterable<Row[]> | Iterable<Row[]>;
}

export function exportFile<Row>(
  dataset: Dataset<Row>,
  format: 'csv' | 'json',
  nameParts: readonly (string | null)[],
  reply: FastifyReply,
): StreamableFile {
  void reply.header('x-total-count', dataset.total).header('x-export-truncated', String(dataset.truncated));
  const text = format === 'csv' ? csvText(dataset) : jsonText(dataset);
  return new StreamableFile(Readable.from(text, { objectMode: false }), {
    type: MEDIA_TYPES[format],
    disposition: dispositionOf(nameParts, format),
  });
}

async function* csvText<Row>({ columns, batches }: Dataset<Row>): AsyncGenerator<string> {
  const cells = Object.values(columns);
  yield BYTE_ORDER_MARK + csvLines([Object.keys(columns)], '\r\n');
  for await (const batch of batches)
    yield csvLines(
      batch.map((row) => cells.map((cell) => cell(row))),
      '\r\n',
    );
}

async function* jsonText<Row>({ key, total, truncated, batches }: Dataset<Row>): AsyncGenerator<string> {
  yield `{"total":${total},"truncated":${truncated},"${key}":[`;
  let separator = '\n';
  for await (const batch of batches) {
    if (batch.length === 0) continue;
    yield separator + batch.map((row) => JSON.stringify(row)).join(',\n');
    separator = ',\n';
  }
  yield '\n]}\n';
}

export function DescribeExport(summary: string, key: string, row: Type): MethodDecorator {
  const total = {
    type: 'integer',
    description: 'All rows that match, however many are in the file.',
  } as const;
  const truncated = { type: 'boolean', description: 'Whether the limit left rows out.' } as const;
  const schema = {
    type: 'object',
    required: ['total', 'truncated', key],
    properties: { total, truncated, [key]: { type: 'array', items: { $ref: getSchemaPath(row) } } },
  };
  return applyDecorators(
    ApiExtraModels(row),
    ApiOperation({ summary }),
    ApiResponse({
      status: 200,
      description: 'The file, streamed.',
      headers: { 'x-total-count': { schema: total }, 'x-export-truncated': { schema: truncated } },
      content: { 'text/csv': { schema: { type: 'string' } }, 'application/json': { schema } },
    }),
    ApiResponse({ status: 400, description: 'A parameter is malformed.' }),
  );
}
