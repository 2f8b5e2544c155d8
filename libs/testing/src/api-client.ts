import { OpenApiChecker } from './openapi-checker';

export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON, else the text. */
  body: unknown;
  bytes: Buffer;
}

/** Calls a server over real HTTP, and fails if an answer is not what its OpenAPI document says. */
export class ApiClient {
  private checker: Promise<OpenApiChecker> | null = null;

  constructor(public url: string) {}

  get(path: string, headers: Record<string, string> = {}): Promise<Answer> {
    return this.send(path, { method: 'GET', headers });
  }

  post(path: string, json?: unknown, headers: Record<string, string> = {}): Promise<Answer> {
    const type: Record<string, string> = json === undefined ? {} : { 'content-type': 'application/json' };
    return this.send(path, { method: 'POST', body: JSON.stringify(json), headers: { ...headers, ...type } });
  }

  delete(path: string): Promise<Answer> {
    return this.send(path, { method: 'DELETE' });
  }

  upload(
    path: string,
    filename: string,
    content: string | Buffer,
    fields: Record<string, string> = {},
  ): Promise<Answer> {
    const form = new FormData();
    form.set('file', new Blob([content]), filename);
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    return this.send(path, { method: 'POST', body: form });
  }

  async send(path: string, init: RequestInit & { method: string }): Promise<Answer> {
    const checker = await (this.checker ??= OpenApiChecker.load(this.url));
    const response = await fetch(this.url + path, init);
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = new TextDecoder().decode(bytes);
    const body: unknown = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
    checker.check(init.method, path, response.status, body);
    return { status: response.status, headers: response.headers, body, bytes };
  }
}
