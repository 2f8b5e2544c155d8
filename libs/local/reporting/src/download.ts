import { applyDecorators, HttpCode, StreamableFile } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';

export const MEDIA_TYPES = {
  html: 'text/html; charset=utf-8',
  pdf: 'application/pdf',
  csv: 'text/csv; charset=utf-8',
  json: 'application/json; charset=utf-8',
} as const;

/** Only letters, digits and hyphens reach the header, whatever the parts hold. */
export function dispositionOf(
  parts: readonly (string | null)[],
  extension: keyof typeof MEDIA_TYPES,
): string {
  const slugs = parts.map((part) =>
    (part ?? '')
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .slice(0, 40)
      .match(/[a-z\d]+/gi)
      ?.join('-'),
  );
  const name = `${slugs.filter(Boolean).join('-')}.${extension}`;
  return `${extension === 'html' ? 'inline' : 'attachment'}; filename="${name}"`;
}

export function fileOf(
  content: Buffer,
  name: readonly (string | null)[],
  extension: 'html' | 'pdf',
): StreamableFile {
  return new StreamableFile(content, {
    type: MEDIA_TYPES[extension],
    disposition: dispositionOf(name, extension),
  });
}

/** `Describe`, for a route that answers with a document. */
export function DescribeFile(
  summary: string,
  extension: 'html' | 'pdf',
  refusals: Record<number, string>,
): MethodDecorator {
  const schema = { type: 'string', ...(extension === 'pdf' && { format: 'binary' }) };
  const content = { [MEDIA_TYPES[extension].replace(/;.*/, '')]: { schema } };
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiResponse({ status: 200, description: 'The document.', content }),
    ...Object.entries(refusals).map(([status, description]) =>
      ApiResponse({ status: Number(status), description }),
    ),
  );
}
