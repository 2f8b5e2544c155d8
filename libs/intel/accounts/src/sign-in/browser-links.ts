import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';

const MAILED_LINK = /^\/account(\/(?:verify|reset-password)\?token=[\w-]+)/;

/** A mailed link is an API route. A browser, or a mail scanner posing as one, is sent to the page that asks first. */
@Injectable()
export class BrowserLinks implements OnModuleInit {
  constructor(private readonly adapterHost: HttpAdapterHost) {}

  onModuleInit(): void {
    this.adapterHost.httpAdapter
      .getInstance<FastifyInstance>()
      .addHook('onRequest', ({ method, url, headers }, reply, done) => {
        const opensPage = method === 'HEAD' || (method === 'GET' && headers.accept?.includes('text/html'));
        const page = opensPage && MAILED_LINK.exec(url)?.[1];
        if (page) void reply.header('cache-control', 'no-store').redirect(page, 303);
        else done();
      });
  }
}
