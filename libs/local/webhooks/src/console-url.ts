import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Settings } from '@trisage/server/platform';

/** Where a link in a ticket or a digest leads. */
@Injectable()
export class ConsoleUrl {
  constructor(
    private readonly settings: Settings,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  get(): string {
    const { consoleUrl, host, localPort } = this.settings;
    if (consoleUrl) return consoleUrl;
    const address = (this.adapterHost.httpAdapter.getHttpServer() as Server).address() as AddressInfo | null;
    const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
    return `http://${name}:${address?.port ?? localPort}`;
  }
}
