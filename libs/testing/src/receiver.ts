import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  json: unknown;
}

interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

/** A loopback server that keeps the JSON posted to it. */
export class Receiver {
  readonly received: Received[] = [];
  /** By path, used up in order. With none left it answers 200. */
  readonly replies: Record<string, Reply[]> = {};
  private readonly server = createServer((request, response) => {
    void text(request).then((body) => {
      const [path = ''] = request.url?.split('?') ?? [];
      this.received.push({
        path: request.url ?? '',
        headers: request.headers,
        body,
        json: JSON.parse(body || 'null'),
      });
      const { status, headers, body: answer } = this.replies[path]?.shift() ?? { status: 200 };
      response.writeHead(status, headers).end(answer);
    });
  });

  static async start(): Promise<Receiver> {
    const receiver = new Receiver();
    await once(receiver.server.listen(0, '127.0.0.1'), 'listening');
    return receiver;
  }

  url(path: string): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${path}`;
  }

  at(path: string): Received[] {
    return this.received.filter((one) => one.path.split('?')[0] === path);
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }
}
