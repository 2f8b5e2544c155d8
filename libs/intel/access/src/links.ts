import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Settings } from '@trisage/server/platform';
import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';

/** Links to this server. Never from the Host header, by which anyone could aim a reset link elsewhere. */
@Injectable()
export class Links {
  constructor(
    private readonly settings: Settings,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  base(): string {
    const { publicUrl, host, intelPort } = this.settings;
    if (publicUrl) return publicUrl;
    const address = (this.adapterHost.httpAdapter.getHttpServer() as Server).address() as AddressInfo | null;
    const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
    return `http://${name}:${address?.port ?? intelPort}`;
  }

  upgrade(): string {
    return this.settings.upgradeUrl ?? `${this.base()}/tiers`;
  }
}
