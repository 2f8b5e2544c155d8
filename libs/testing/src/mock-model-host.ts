import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

const THINKING_MS = 200;

interface ChatRequest extends Record<string, unknown> {
  messages: { role: string; content: string }[];
}

/** One request for an answer, which the test then gives piece by piece in the protocol that was spoken. */
export class ModelCall {
  isClosed = false;
  private readonly isOllama: boolean;

  constructor(
    readonly request: IncomingMessage,
    readonly body: ChatRequest,
    readonly response: ServerResponse,
  ) {
    this.isOllama = request.url === '/api/chat';
    this.isClosed = response.destroyed;
    response.on('close', () => (this.isClosed = true));
  }

  /** The data block of the prompt. */
  get facts(): unknown {
    return JSON.parse(
      /<facts>\n(.*)\n<\/facts>/.exec(this.body.messages.at(-1)?.content ?? '')?.[1] ?? '',
    ) as unknown;
  }

  say(content: string): this {
    this.response.write(this.lineOf({ content }));
    return this;
  }

  async sayByteByByte(content: string): Promise<void> {
    for (const byte of Buffer.from(this.lineOf({ content }))) {
      this.response.write(Buffer.of(byte));
      if (byte > 127) await delay(3);
    }
  }

  /** Reasons until the call ends, so that it is slow but never silent. */
  ponder(): this {
    const line = this.lineOf(this.isOllama ? { thinking: 'Hmm.' } : { reasoning_content: 'Hmm.' });
    const timer = setInterval(() => {
      if (this.isClosed || this.response.writableEnded) clearInterval(timer);
      else this.response.write(line);
    }, THINKING_MS);
    return this;
  }

  end(reason = 'stop'): void {
    this.response.end(
      this.isOllama
        ? this.frame({ done: true, done_reason: reason })
        : `: ping\n\n${this.frame({ choices: [] })}${this.frame({ choices: [{ finish_reason: reason }] })}data: [DONE]\n\n`,
    );
  }

  /** In mid-stream, with the status still 200. */
  fail(message: string): void {
    this.response.end(this.frame({ error: this.isOllama ? message : { message } }));
  }

  private lineOf(part: object): string {
    return this.frame(this.isOllama ? { message: part, done: false } : { choices: [{ delta: part }] });
  }

  private frame(value: object): string {
    return this.isOllama ? `${JSON.stringify(value)}\n` : `data: ${JSON.stringify(value)}\n\n`;
  }
}

/** A loopback server that speaks both Ollama's protocol and OpenAI's. */
export class MockModelHost {
  models = ['small:latest', 'large:latest'];
  /** By name, what else Ollama's list says of a model. */
  details: Record<string, object> = {};
  calls: ModelCall[] = [];
  answer: (call: ModelCall) => unknown = (call) => call.say('Upgrade it.').end();
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === '/api/tags')
      response.end(JSON.stringify({ models: this.models.map((name) => ({ name, ...this.details[name] })) }));
    else if (request.url === '/v1/models')
      response.end(JSON.stringify({ data: this.models.map((id) => ({ id })) }));
    else if (request.url === '/api/chat' || request.url === '/v1/chat/completions') {
      const call = new ModelCall(request, (await json(request)) as ChatRequest, response);
      this.calls.push(call);
      await this.answer(call);
    } else response.writeHead(404).end();
  }
}
