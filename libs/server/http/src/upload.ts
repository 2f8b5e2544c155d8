import Busboy from '@fastify/busboy';
import { applyDecorators, type Type } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, ApiConsumes, ApiQuery } from '@nestjs/swagger';
import { invalid, messageOf, openScratchFile, Refusal } from '@trisage/server/platform';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { FileHandle } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { validateFields } from './validation';

const UNPARSED = 'application/x-trisage-upload';
const SENT_TYPE = 'x-trisage-sent-content-type';
const FILE_FIELD = 'file';
const FORM_LIMITS = { fields: 32, fieldSize: 4_096, parts: 64 };

export interface Upload<Options> {
  /** The bytes as sent, on disk. */
  file: FileHandle;
  /** Null for a raw body. */
  filename: string | null;
  isForm: boolean;
  options: Options;
}

/** Marks a route that takes a file, as the form field `file` or as the whole body. */
export function AcceptsUpload(options: Type, field = FILE_FIELD): MethodDecorator {
  return applyDecorators(
    RouteConfig({ upload: true }),
    ApiQuery({ type: options }),
    ApiConsumes('multipart/form-data'),
    ApiBody({
      description:
        'The file may also be the whole body, with any content type. Options may also be form fields.',
      schema: {
        type: 'object',
        required: [field],
        properties: { [field]: { type: 'string', format: 'binary' } },
      },
    }),
  );
}

/** A raw report may be labelled JSON or a form, and Fastify would then parse all of it in memory. */
export function leaveUploadsUnparsed(fastify: FastifyInstance): void {
  fastify.addContentTypeParser(UNPARSED, (_request, _body, done) => done(null));
  fastify.addHook('preParsing', (request, _reply, body, done) => {
    if ((request.routeOptions.config as { upload?: boolean }).upload) {
      const { headers } = request.raw;
      headers[SENT_TYPE] = headers['content-type'] ?? '';
      headers['content-type'] = UNPARSED;
    }
    done(null, body);
  });
}

/** Receives the file, and keeps it for as long as `use` runs. */
export async function withUpload<Options, T>(
  request: FastifyRequest,
  {
    maxBytes,
    optionsType,
    field = FILE_FIELD,
  }: { maxBytes: number; optionsType: Type<Options>; field?: string },
  use: (upload: Upload<Options>) => Promise<T>,
): Promise<T> {
  const file = await openScratchFile();
  try {
    const save = (source: AsyncIterable<Buffer>): Promise<void> => saveUpTo(maxBytes, source, file);
    const type = String(request.raw.headers[SENT_TYPE]);
    const form = /^multipart\/form-data/i.test(type)
      ? await receiveForm(request.raw, type, field, save)
      : await save(request.raw.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>);
    const options = await validateFields(optionsType, { ...(request.query as object), ...form?.fields });
    return await use({ file, filename: form?.filename ?? null, isForm: Boolean(form), options });
  } catch (error) {
    throw request.raw.errored ? invalid(FILE_FIELD, 'The upload was broken off.') : error;
  } finally {
    // A client that is still sending reads the answer only if the rest of its body is taken.
    request.raw.unpipe().resume();
    await file.close();
  }
}

async function saveUpTo(maxBytes: number, source: AsyncIterable<Buffer>, file: FileHandle): Promise<void> {
  let bytes = 0;
  for await (const chunk of source) {
    bytes += chunk.length;
    if (bytes > maxBytes) {
      const advice = 'Raise TRISAGE_MAX_UPLOAD_MB, or use `trisage import`, which takes any size.';
      throw new Refusal('too_large', `The file is over ${maxBytes / 2 ** 20} MB. ${advice}`, FILE_FIELD);
    }
    await file.appendFile(chunk);
  }
}

function receiveForm(
  request: IncomingMessage,
  type: string,
  field: string,
  save: (source: AsyncIterable<Buffer>) => Promise<void>,
): Promise<{ filename: string | null; fields: Record<string, string> }> {
  return new Promise((resolve, reject) => {
    const malformed = (error: unknown): void =>
      reject(invalid(field, `The form is malformed: ${messageOf(error)}`));
    const fields = new Map<string, string>();
    let received: Promise<string | null> | null = null;
    try {
      const form = Busboy({
        headers: { 'content-type': type },
        limits: FORM_LIMITS,
        isPartAFile: (name, _type, filename) => name === field || filename !== undefined,
      });
      form.on('field', (name, value, _nameWasCut, wasCut) => {
        if (wasCut) reject(invalid(name, `${name} is over ${FORM_LIMITS.fieldSize} bytes.`));
        fields.set(name, value);
      });
      // Busboy would drop the rest of the form without a word.
      const tooLong = (): void => malformed('it has too many fields.');
      form.on('fieldsLimit', tooLong).on('partsLimit', tooLong);
      form.on('file', (name, stream, filename) => {
        stream.on('error', malformed);
        if (name !== field)
          return reject(invalid(field, `Send the file in the form field "${field}", not "${name}".`));
        if (received) return reject(invalid(field, 'Send one file with each request.'));
        received = save(stream).then(() => filename || null);
        received.catch(reject);
      });
      form.on('error', malformed).on('finish', () => {
        if (!received) return reject(invalid(field, `The form has no field "${field}".`));
        received.then((filename) => resolve({ filename, fields: Object.fromEntries(fields) }), reject);
      });
      // Unlike an error listener, this also hears of a request that was broken off already.
      finished(request).catch(reject);
      request.pipe(form);
    } catch (error) {
      malformed(error);
    }
  });
}
