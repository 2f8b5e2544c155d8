import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const NEVER_A_PAGE = /^\/(api|v1|account|metrics|docs|static)(\/|$)/;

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

/** A page answers only what no route has matched, so that the API and its 404s are the same as without pages. */
export function servePages(fastify: FastifyInstance, folder: string, linked: readonly string[] = []): void {
  void fastify.register(fastifyStatic, {
    root: join(folder, 'static'),
    prefix: '/static/',
    preCompressed: true,
    decorateReply: false,
    suppressWarning: true,
    // The build puts a hash of its content in the name of every file but the list of licences.
    setHeaders: (reply, file) =>
      void reply.header(
        'cache-control',
        file.includes('.txt') ? 'no-cache' : 'public, max-age=31536000, immutable',
      ),
  });
  fastify.addHook('preHandler', (request, reply, done) => {
    if (!request.is404 || !['GET', 'HEAD'].includes(request.method)) return done();
    const [path = ''] = request.url.split('?');
    const wantsPage = ['/', ...linked].includes(path) || request.headers.accept?.includes('text/html');
    if (!wantsPage || NEVER_A_PAGE.test(path)) return done();
    page(reply, folder).then((html) => (html ? void reply.send(html) : done()), done);
  });
}

async function page(reply: FastifyReply, folder: string): Promise<string | null> {
  const html = await readFile(join(folder, 'index.html'), 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!html) return null;
  const nonce = randomBytes(16).toString('base64');
  void reply.type('text/html; charset=utf-8').headers({
    'content-security-policy': securityPolicy(nonce),
    'cache-control': 'no-store',
    'referrer-policy': 'same-origin',
  });
  return html.replaceAll('STYLE_NONCE', nonce);
}
