import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { EXPLOITED_PATHS, exploitedList } from './mock-exploited';
import { PUBLISHER_PATHS, publishedFile } from './mock-files';
import { KNOWLEDGE_PATHS, knowledgeFile } from './mock-knowledge';
import { MockNvdApi } from './mock-nvd-api';
import { type PublisherData, publisherData } from './publisher-data';
import type { Reply } from './reply';
import { serveStatically } from './static-serving';

/**
 * A bare status or a whole reply; `cut` closes the connection halfway through the body; `hang` goes
 * silent there; `html` answers 200 with a proxy's sign-in page.
 */
export type PublisherFault = number | Reply | 'cut' | 'hang' | 'html';

export interface PublisherRequest {
  /** With the query. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  status: number;
}

export interface Publishers {
  urls: typeof PUBLISHER_PATHS;
  /** Apart from `urls`, so that a test asks for these feeds only if it needs them. */
  knowledgeUrls: typeof KNOWLEDGE_PATHS;
  exploitedUrls: typeof EXPLOITED_PATHS;
  data: PublisherData;
  requests: PublisherRequest[];
  /** Spoils the next requests whose path or query contains `pathPart`. `times` may be Infinity. */
  failNext(pathPart: string, fault: PublisherFault, times?: number): void;
  clearFaults(): void;
  close(): Promise<void>;
}

const SIGN_IN_PAGE: Reply = {
  status: 200,
  headers: { 'content-type': 'text/html' },
  body: '<!DOCTYPE html>\n<html><body>Sign in to use this network.</body></html>\n',
};

/** One loopback server that plays every publisher. */
export async function startPublishers(initial: Partial<PublisherData> = {}): Promise<Publishers> {
  const data = publisherData(initial);
  const nvdApi = new MockNvdApi(data);
  const requests: PublisherRequest[] = [];
  let faults: { pathPart: string; fault: PublisherFault; times: number }[] = [];

  function takeFault(path: string): PublisherFault | undefined {
    const pending = faults.find(({ pathPart, times }) => times > 0 && path.includes(pathPart));
    if (pending) pending.times--;
    return pending?.fault;
  }

  function answer({ pathname, searchParams }: URL, headers: IncomingHttpHeaders): Reply {
    if (pathname === PUBLISHER_PATHS.nvdApi)
      return nvdApi.answer(searchParams, headers['apikey']?.toString());
    return serveStatically(
      exploitedList(data, pathname, headers) ??
        knowledgeFile(data, pathname) ??
        publishedFile(data, pathname),
      headers,
      data,
    );
  }

  const server = createServer(({ url: path = '/', headers }, response) => {
    const url = new URL(path, 'http://127.0.0.1');
    const fault = takeFault(path);
    const reply = replacementFor(fault) ?? answer(url, headers);
    requests.push({ path, query: url.searchParams, headers, status: reply.status });
    send(response, reply, fault);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    urls: urlsAt(origin, PUBLISHER_PATHS),
    knowledgeUrls: urlsAt(origin, KNOWLEDGE_PATHS),
    exploitedUrls: urlsAt(origin, EXPLOITED_PATHS),
    data,
    requests,
    failNext: (pathPart, fault, times = 1) => void faults.push({ pathPart, fault, times }),
    clearFaults: () => void (faults = []),
    close: async () => {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function urlsAt<Paths extends Record<string, string>>(origin: string, paths: Paths): Paths {
  return Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, origin + path])) as Paths;
}

function replacementFor(fault: PublisherFault | undefined): Reply | undefined {
  if (typeof fault === 'number') return { status: fault };
  if (typeof fault === 'object') return fault;
  return fault === 'html' ? SIGN_IN_PAGE : undefined;
}

function send(response: ServerResponse, reply: Reply, fault: PublisherFault | undefined): void {
  const body = Buffer.from(reply.body ?? '');
  const half = body.subarray(0, body.length >> 1);
  // A reply without a body, such as a redirect, would otherwise come through unharmed.
  if (body.length === 0 && fault === 'hang') return;
  if (body.length === 0 && fault === 'cut') return void response.destroy();

  response.writeHead(reply.status, { ...reply.headers, 'content-length': body.length });
  if (fault === 'hang') response.write(half);
  else if (fault === 'cut') response.write(half, () => response.socket?.end());
  else response.end(body);
}
