import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const STATIC_FILE = /^\/static\/([\w-][\w.-]*\.(\w+))$/;
const NEVER_A_PAGE = /^\/(api|v1|account|metrics|docs|static)(\/|$)/;

const MEDIA_TYPES = new Map([
  ['js', 'text/javascript; charset=utf-8'],
  ['css', 'text/css; charset=utf-8'],
  ['txt', 'text/plain; charset=utf-8'],
  ['svg', 'image/svg+xml'],
  ['woff2', 'font/woff2'],
]);

function securityPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    // The component library writes its theme into style elements.
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Answers only what no route has matched, so that the API and its 404s are the same with pages as without. */
export function servePages(fastify: FastifyInstance, folder: string, linked: readonly string[] = []): void {
  fastify.addHook('preHandler', (request, reply, done) => {
    if (!request.is404 || !['GET', 'HEAD'].includes(request.method)) return done();
    contentFor(request, reply, folder, ['/', ...linked]).then(
      (content) => (content ? void reply.send(content) : done()),
      done,
    );
  });
}

async function contentFor(
  request: FastifyRequest,
  reply: FastifyReply,
  folder: string,
  alwaysPages: readonly string[],
): Promise<Buffer | string | null> {
  const [path = ''] = request.url.split('?');
  const [, name, extension = ''] = STATIC_FILE.exec(path) ?? [];
  const mediaType = MEDIA_TYPES.get(extension);
  if (name && mediaType) return staticFile(request, reply, join(folder, 'static', name), mediaType);
  const wantsPage = alwaysPages.includes(path) || request.headers.accept?.includes('text/html');
  return wantsPage && !NEVER_A_PAGE.test(path) ? page(reply, folder) : null;
}

async function staticFile(
  request: FastifyRequest,
  reply: FastifyReply,
  file: string,
  mediaType: string,
): Promise<Buffer | null> {
  const takesGzip = /\bgzip\b(?!;\s*q=0(\.0*)?\s*(,|$))/.test(String(request.headers['accept-encoding']));
  const compressed = takesGzip ? await readIfThere(`${file}.gz`) : null;
  const content = compressed ?? (await readIfThere(file));
  if (!content) return null;
  if (compressed) void reply.header('content-encoding', 'gzip');
  // The build puts a hash of its content in the name of every file but the list of licences.
  const caching = file.endsWith('.txt') ? 'no-cache' : 'public, max-age=31536000, immutable';
  void reply.type(mediaType).headers({ 'cache-control': caching, vary: 'accept-encoding' });
  return content;
}

async function page(reply: FastifyReply, folder: string): Promise<string | null> {
  const html = await readIfThere(join(folder, 'index.html'));
  if (!html) return null;
  const nonce = randomBytes(16).toString('base64');
  void reply.type('text/html; charset=utf-8').headers({
    'content-security-policy': securityPolicy(nonce),
    'cache-control': 'no-store',
    'referrer-policy': 'same-origin',
  });
  return html.toString().replaceAll('STYLE_NONCE', nonce);
}

function readIfThere(file: string): Promise<Buffer | null> {
  return readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENAMETOOLONG') return null;
    throw error;
  });
}
