import { once } from 'node:events';
import { createServer } from 'node:http';
import { ApiClient } from './api-client';

const content = { 'application/json': { schema: { $ref: '#/components/schemas/Count' } } };
const DOCUMENT = {
  paths: { '/echo': { get: { responses: { 200: { content } } } } },
  components: {
    schemas: { Count: { type: 'object', properties: { total: { type: 'integer' } }, required: ['total'] } },
  },
};

const server = createServer(({ url, headers }, response) =>
  response
    .writeHead(Number(headers['x-status'] ?? 200), { 'content-type': 'application/json' })
    .end(url === '/openapi.json' ? JSON.stringify(DOCUMENT) : headers['x-body']),
);
const echo = (status, body) =>
  new ApiClient(`http://127.0.0.1:${server.address().port}`).get('/echo', {
    'x-status': status,
    'x-body': JSON.stringify(body),
  });

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

it('takes an answer that is as described', async () => {
  expect((await echo(200, { total: 1 })).body).toEqual({ total: 1 });
});

it.each([
  [200, { total: 'one' }],
  [200, { total: 1, more: true }],
  [200, {}],
  [201, { total: 1 }],
])('fails on the answer %i with %j', (status, body) =>
  expect(echo(status, body)).rejects.toThrow(/described/),
);
