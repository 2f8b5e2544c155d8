import 'reflect-metadata';
import { Body, Controller, Get, Module, Param, Post, Query, Req } from '@nestjs/common';
import { Platform, Refusal, Settings } from '@trisage/server/platform';
import { eventually, testDatabase } from '@trisage/testing';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { AcceptsUpload, Field, Input, integer, startServer, text, withUpload } from '.';

const UPLOAD_LIMIT = 2 ** 20;

class Options {
  @Input(text(20)) asset?: string;
  @Input(integer(1, 100)) limit?: number;
}

class ErrorBody {
  @Field('text') detail!: string;
}

/** Each upload's outcome, for those whose client is no longer there to be told. */
const uploads = [];
const held = [];

@Controller()
class SampleController {
  @Get('refuse/:kind') refuse(@Param('kind') kind) {
    throw new Refusal(kind, 'No.', 'thing');
  }

  @Get('fault') fault() {
    throw new Error('Internal detail');
  }

  @Get('echo') query(@Query() options: Options) {
    return options;
  }

  @Post('echo') body(@Body() options: Options) {
    return options;
  }

  @Get('held') hold() {
    return new Promise((resolve) => held.push(resolve));
  }

  @Post('upload')
  @AcceptsUpload(Options)
  upload(@Req() incoming) {
    const outcome = withUpload(
      incoming,
      { maxBytes: UPLOAD_LIMIT, optionsType: Options },
      async ({ file, ...rest }) => {
        const content = await readText(file.createReadStream({ start: 0, autoClose: false }));
        return { ...rest, content };
      },
    );
    uploads.push(outcome);
    return outcome;
  }
}

@Module({ controllers: [SampleController] })
class SampleModule {}

let place, platform, server;
const logged = [];
const logOf = (id) =>
  logged
    .join('')
    .split('\n')
    .filter((line) => line.includes(id))
    .map((line) => JSON.parse(line));

const start = (port = 0) =>
  startServer({
    name: 'sample',
    rootModule: SampleModule,
    platform,
    services: [],
    host: '127.0.0.1',
    port,
    portSetting: 'SAMPLE_PORT',
    api: { title: 'Sample', description: '', errorBody: ErrorBody },
    toErrorBody: ({ detail, field }) => ({ detail, field }),
  });

async function call(path, init?) {
  const response = await fetch(server.url + path, init);
  return { status: response.status, id: response.headers.get('x-request-id'), body: await response.json() };
}

const post = (path, body, type?) =>
  call(path, { method: 'POST', body, headers: type ? { 'content-type': type } : {} });

beforeAll(async () => {
  jest.spyOn(process.stderr, 'write').mockImplementation((line) => logged.push(String(line)) > 0);
  place = await testDatabase();
  platform = await Platform.open(new Settings({ ...place.env, TRISAGE_LOG_LEVEL: 'info' }));
  server = await start();
});
afterAll(async () => {
  jest.restoreAllMocks();
  await server.close();
  await platform.close();
  await place.drop();
});

it.each([
  ['no body, labelled as JSON', '', {}],
  ['half of a character', '{"asset": "😀\\ud83d"}', { asset: '😀\ufffd' }],
])('takes %s', async (_name, sent, read) => {
  expect((await post('/echo', sent, 'application/json')).body).toEqual(read);
});

describe('request ids and logs', () => {
  it("logs one line under the caller's id, without the query", async () => {
    const { id } = await call('/echo?token=hunter2', { headers: { 'x-request-id': 'caller-0001' } });
    expect(id).toBe('caller-0001');
    await eventually(() =>
      expect(logOf(id)).toMatchObject([
        { level: 'info', server: 'sample', method: 'GET', path: '/echo', status: 200 },
      ]),
    );
    expect(logged.join()).not.toContain('hunter2');
  });

  it('replaces an unusable id', async () => {
    expect((await call('/echo', { headers: { 'x-request-id': 'two "words"' } })).id).toMatch(
      /^[\da-f-]{36}$/,
    );
  });

  it("keeps a fault's cause in the log and out of the answer", async () => {
    const { status, id, body } = await call('/fault');
    expect(status).toBe(500);
    expect(body.detail).toContain(id);
    expect(body.detail).not.toContain('Internal detail');
    await eventually(() =>
      expect(logOf(id)[0]).toMatchObject({ level: 'error', err: { message: 'Internal detail' } }),
    );
  });

  it.each([
    ['/refuse/%zz', 400],
    ['/absent', 404],
  ])("answers %s with %i in the server's own body, and logs it", async (path, status) => {
    const answer = await call(path);
    expect(answer).toMatchObject({ status, body: { detail: expect.any(String), field: null } });
    await eventually(() => expect(logOf(answer.id)).toMatchObject([{ path, status }]));
  });
});

describe('refusals', () => {
  it.each([
    ['invalid', 400],
    ['unauthenticated', 401],
    ['forbidden', 403],
    ['not_found', 404],
    ['too_large', 413],
    ['busy', 429],
  ])('maps %s to %i', async (kind, status) => {
    expect(await call(`/refuse/${kind}`)).toMatchObject({ status, body: { detail: 'No.', field: 'thing' } });
  });

  it.each([
    ['cut-off JSON', '{"asset":', 'application/json', null],
    ['an array', '[]', 'application/json', 'body'],
    ['another content type', '<a/>', 'application/xml', null],
    ['a misspelt field', '{"aset":"a"}', 'application/json', 'aset'],
    ['a wrong value', '{"limit":0}', 'application/json', 'limit'],
  ])('refuses %s', async (_name, body, type, field) => {
    expect(await post('/echo', body, type)).toMatchObject({ status: 400, body: { field } });
  });

  it('converts and clamps a query, and ignores what it does not know', async () => {
    expect((await call('/echo?limit=500&asset=+web+&other=1')).body).toEqual({ limit: 100, asset: 'web' });
  });

  const [JSON_TYPE, FORM_TYPE] = ['application/json', 'application/x-www-form-urlencoded'];
  const names = (count) => Array.from({ length: count }, (_, at) => `k${at}`);
  it.each([
    ['keys', 1_000, 413, JSON_TYPE, (n) => `{"asset":{"${names(n).join('":0,"')}":0}}`],
    ['values', 200_000, 413, JSON_TYPE, (n) => `{"asset":[${Array(n - 1).fill(0)}]}`],
    ['levels', 32, 400, JSON_TYPE, (n) => `{"asset":${'['.repeat(n - 1)}${']'.repeat(n - 1)}}`],
    ['keys', 1_000, 413, FORM_TYPE, (n) => `asset=a&asset=b&${names(n - 1).join('&')}`],
    ['values', 200_000, 413, FORM_TYPE, (n) => Array(n).fill('asset=a').join('&')],
  ])('limits the %s of a body to %i, with %i for %s', async (unit, most, status, type, bodyOf) => {
    // At the limit, the body gets as far as the check of its fields.
    expect((await post('/echo', bodyOf(most), type)).body.field).toBe('asset');
    expect(await post('/echo', bodyOf(most + 1), type)).toMatchObject({
      status,
      body: { field: 'body', detail: expect.stringContaining(`${most.toLocaleString('en')} ${unit}`) },
    });
  });

  it('counts nothing inside a text', async () => {
    const asset = `\\"${'[:'.repeat(2_000)}`;
    expect((await post('/echo', JSON.stringify({ asset }), JSON_TYPE)).body.field).toBe('asset');
  });

  it('takes a body of 10 MB, and no byte more', async () => {
    expect((await post('/echo', '{}'.padEnd(10 * 2 ** 20), 'application/json')).status).toBe(201);
    const headers = { 'content-type': 'application/json', 'content-length': 10 * 2 ** 20 + 1 };
    const sending = request(`${server.url}/echo`, { method: 'POST', headers });
    sending.flushHeaders();
    const [response] = await once(sending, 'response');
    expect([response.statusCode, JSON.parse(await readText(response)).field]).toEqual([413, null]);
    expect(response.headers.connection).toBe('keep-alive');
    sending.destroy();
  });
});

describe('uploads', () => {
  const file = (content) => new File([content], 'scän.xml');
  function formOf(...entries) {
    const form = new FormData();
    for (const [name, value] of entries) form.append(name, value);
    return form;
  }

  it('takes a form, with options in the query and after the file', async () => {
    const { body } = await post('/upload?limit=5', formOf(['file', file('<é/>')], ['asset', 'web']));
    expect(body).toEqual({
      content: '<é/>',
      filename: 'scän.xml',
      isForm: true,
      options: { asset: 'web', limit: 5 },
    });
  });

  it.each(['application/json', 'application/x-www-form-urlencoded', 'text/plain', 'nonsense', undefined])(
    'takes a raw body labelled %s',
    async (type) => {
      const { body } = await post('/upload', Buffer.from('{a=b&'), type);
      expect(body).toEqual({ content: '{a=b&', filename: null, isForm: false, options: {} });
    },
  );

  it.each([
    ['raw', (content) => content],
    ['form', (content) => formOf(['file', file(content)])],
  ])('takes a %s upload at the limit, and none over it', async (_name, wrap) => {
    expect((await post('/upload', wrap('x'.repeat(UPLOAD_LIMIT)))).body.content).toHaveLength(UPLOAD_LIMIT);
    for (const size of [UPLOAD_LIMIT + 1, UPLOAD_LIMIT * 12])
      expect(await post('/upload', wrap('x'.repeat(size)))).toMatchObject({
        status: 413,
        body: { field: 'file' },
      });
  });

  const PART = '--b\r\ncontent-disposition: form-data; name="file"; filename="a"\r\n\r\nhalf';

  it.each([
    ['no file', formOf(['asset', 'web']), undefined, 'has no field "file"'],
    ['a misnamed file', formOf(['report', file('a')]), undefined, 'not "report"'],
    ['two files', formOf(['file', file('a')], ['file', file('b')]), undefined, 'one file'],
    ['a wrong option', formOf(['file', file('a')], ['limit', 'x']), undefined, 'limit must be'],
    [
      'an overlong field',
      formOf(['file', file('a')], ['asset', 'a'.padEnd(5000)]),
      undefined,
      'asset is over',
    ],
    [
      'too many fields',
      formOf(['file', file('a')], ...Array(40).fill(['x', 'y'])),
      undefined,
      'too many fields',
    ],
    ['no boundary', PART, 'multipart/form-data', 'malformed'],
    ['no end', PART, 'multipart/form-data; boundary=b', 'malformed'],
  ])('refuses a form with %s', async (_name, body, type, detail) => {
    expect(await post('/upload', body, type)).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(detail) },
    });
  });

  describe.each(['text/plain', 'multipart/form-data; boundary=b'])('broken off, as %s,', (type) => {
    it.each(['at once', 'later'])('%s are never used', async (when) => {
      uploads.length = 0;
      const headers = { 'content-type': type, 'content-length': 1000 };
      const sending = request(`${server.url}/upload`, { method: 'POST', headers }).on(
        'error',
        () => undefined,
      );
      sending.write(PART, () => when === 'at once' && sending.destroy());
      await eventually(() => expect(uploads).toHaveLength(1));
      sending.destroy();
      await expect(uploads[0]).rejects.toThrow('broken off');
    });
  });
});

describe('starting and stopping', () => {
  it('is ready while the database answers', async () => {
    expect(await call('/ready')).toMatchObject({ status: 200, body: { database: 'up' } });
  });

  it('names the setting when its port is taken', async () => {
    await expect(start(Number(new URL(server.url).port))).rejects.toThrow('is in use. Set SAMPLE_PORT');
  });

  it('finishes a request in flight, and then lets its connection go', async () => {
    const leaving = await start();
    const answered = once(
      request(`${leaving.url}/held`, { agent: new Agent({ keepAlive: true }) }).end(),
      'response',
    );
    await eventually(() => expect(held).toHaveLength(1));
    const closed = leaving.close();
    await eventually(() => expect(fetch(`${leaving.url}/health`)).rejects.toThrow());
    held[0]('done');
    const [response] = await answered;
    expect([await readText(response), response.headers.connection]).toEqual(['done', 'close']);
    await closed;
  });
});
