import { invalid, Refusal } from '@trisage/server/platform';
import { checkLimit, InputTooLargeError, MAX_BODY_NESTING } from '@trisage/text-streams';
import type { FastifyInstance } from 'fastify';
import { parse as parseForm } from 'node:querystring';

const [QUOTE, BACKSLASH, COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, CLOSE_BRACE, CLOSE_BRACKET] =
  Buffer.from('"\\:,{[}]');

/** Nest's own parsers take any shape, and its validation costs the square of an object's keys. */
export function parseBodiesWithinLimits(fastify: FastifyInstance): void {
  const parseJson = fastify.getDefaultJsonParser('error', 'error');
  fastify.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, body, done) => {
    try {
      checkJsonShape(body);
    } catch (error) {
      return done(asRefusal(error));
    }
    void parseJson(request, body.toString(), done);
  });
  fastify.addContentTypeParser<Buffer>(
    'application/x-www-form-urlencoded',
    { parseAs: 'buffer' },
    (_request, body, done) => {
      let fields;
      try {
        fields = readForm(body);
      } catch (error) {
        return done(asRefusal(error));
      }
      done(null, fields);
    },
  );
}

/** Counts on the bytes, since merely parsing such a body holds up the server. Syntax is left to the parser. */
function checkJsonShape(json: Buffer): void {
  /** For each open object or array. */
  const keys: number[] = [];
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      while (++at < json.length && json[at] !== QUOTE) if (json[at] === BACKSLASH) at++;
    } else if (byte === COLON) {
      const count = (keys.pop() ?? 0) + 1;
      checkLimit('bodyKeys', count);
      keys.push(count);
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      keys.pop();
    } else if (byte === COMMA || byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      checkLimit('bodyValues', ++values);
      if (byte !== COMMA && keys.push(0) > MAX_BODY_NESTING)
        throw invalid('body', `The body is nested more than ${MAX_BODY_NESTING} levels deep.`);
    }
  }
}

function readForm(body: Buffer): object {
  for (let values = 2, at = 0; (at = body.indexOf('&', at) + 1) > 0; values++)
    checkLimit('bodyValues', values);
  const fields = parseForm(body.toString(), '&', '=', { maxKeys: 0 });
  checkLimit('bodyKeys', Object.keys(fields).length);
  return fields;
}

function asRefusal(error: unknown): Error {
  return error instanceof InputTooLargeError
    ? new Refusal('too_large', `The request is too large: ${error.message}.`, 'body')
    : (error as Error);
}
