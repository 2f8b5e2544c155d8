import type { FastifyReply, FastifyRequest } from 'fastify';

/** A cookie that scripts cannot read, and that other sites can send only by linking here. */
export class Cookie {
  private readonly name: string;
  private readonly isHttps: boolean;

  /** `base` is the address at which users reach the server. */
  constructor(name: string, base: string) {
    this.isHttps = /^https:/i.test(base);
    // The prefix keeps a sibling domain from planting a cookie, but browsers allow it only on https.
    this.name = `${this.isHttps ? '__Host-' : ''}${name}`;
  }

  read({ headers }: FastifyRequest): string | undefined {
    const start = `${this.name}=`;
    return headers.cookie
      ?.split(/; */)
      .find((pair) => pair.startsWith(start))
      ?.slice(start.length);
  }

  set(reply: FastifyReply, value: string, seconds: number): void {
    const attributes = `Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Lax${this.isHttps ? '; Secure' : ''}`;
    void reply
      .header('set-cookie', `${this.name}=${value}; ${attributes}`)
      .header('cache-control', 'no-store');
  }

  clear(reply: FastifyReply): void {
    this.set(reply, '', 0);
  }
}
