import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { privateCa } from './private-ca';

/** An https reverse proxy, with a certificate from the private CA, in front of a loopback server. */
export class TlsFront {
  private readonly server = createServer(privateCa().server, (request, response) => {
    const { method, url: path } = request;
    const headers = { ...request.headers, 'x-forwarded-proto': 'https' };
    const inner = httpRequest(this.target, { method, path, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    request.pipe(inner).on('error', () => response.destroy());
  });

  /** The target may be set later, for a server that must know its public address to start. */
  private constructor(public target: string) {}

  static async start(target = ''): Promise<TlsFront> {
    const front = new TlsFront(target);
    await once(front.server.listen(0, '127.0.0.1'), 'listening');
    return front;
  }

  get url(): string {
    return `https://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}
