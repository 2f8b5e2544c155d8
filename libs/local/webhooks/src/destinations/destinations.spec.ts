import fc from 'fast-check';
import { outcomeOf } from '../delivery/outcome';
import { DESTINATIONS } from '.';

const JIRA = { project: 'SEC', issueType: null, secrets: { url: 'https://jira.test/rest/api/3/issue' } };
const bodyOf = (type, title, lines = [], webhook = JIRA) =>
  DESTINATIONS[type].body(
    { event: 'sla.breached', title, lines, urgent: true, data: {} },
    webhook,
    new Date(0),
  );

it("keeps any text within each destination's limits", () => {
  const piece = fc.constantFrom('<', '&', '*', '😀', 'a', '\n', '"', 'я');
  const text = fc
    .tuple(fc.string({ unit: piece, minLength: 1 }), fc.integer({ min: 1, max: 100 }))
    .map(([some, times]) => `x${some.repeat(times)}`);
  fc.assert(
    fc.property(text, fc.array(text, { maxLength: 150, size: 'max' }), (title, lines) => {
      expect(bodyOf('slack', title, lines).text.length).toBeLessThanOrEqual(4_000);
      expect(bodyOf('discord', title, lines).content.length).toBeLessThanOrEqual(2_000);
      expect(Buffer.byteLength(JSON.stringify(bodyOf('teams', title, lines)))).toBeLessThan(28_000);
      expect(bodyOf('jira', title, lines).fields.summary).toMatch(/^.{1,254}$/);
      expect(bodyOf('servicenow', title, lines).description.length).toBeLessThanOrEqual(4_000);
    }),
    { seed: 6, numRuns: 15 },
  );
});

it('counts what it leaves out', () => {
  const lines = bodyOf('slack', 'Title', Array(25).fill('entry')).text.split('\n');
  expect([lines.length, lines.at(-1)]).toEqual([12, '…and 15 more in Trisage.']);
});

it("leaves a scanner's text inert", () => {
  const hostile = '<!channel> @everyone [x](https://a.test)\n{noformat}';
  expect(bodyOf('slack', hostile)).toMatchObject({
    text: expect.stringMatching(/^&lt;!channel&gt; [^\n]*$/),
    mrkdwn: false,
  });
  expect(bodyOf('discord', hostile)).toMatchObject({
    content: expect.stringContaining('\\@everyone \\[x\\]'),
    allowed_mentions: { parse: [] },
  });
  expect(bodyOf('teams', hostile).attachments[0].content.body[0].inlines[0].type).toBe('TextRun');
  const older = { ...JIRA, secrets: { url: 'https://jira.test/rest/api/2/issue' } };
  expect(bodyOf('jira', 'Title', [hostile], older).fields.description.match(/\{noformat\}/g)).toHaveLength(2);
  expect(bodyOf('servicenow', 'javascript:1', ['javascript:2'])).toMatchObject({
    short_description: 'Trisage: javascript:1',
    description: 'From Trisage:\njavascript:2',
  });
});

it.each([
  ['generic', { error: 'bad_status', status: 400 }, 0, { retryInMs: 60_000 }],
  ['generic', { error: 'timeout' }, 3, { retryInMs: 21_600_000 }],
  ['generic', { error: 'timeout' }, 4, { retryInMs: null }],
  [
    'slack',
    { error: 'bad_status', status: 400, answer: 'invalid_payload' },
    0,
    { retryInMs: null, error: 'The receiver refused it. invalid_payload' },
  ],
  ['slack', { error: 'bad_status', status: 429, retryAfterSeconds: 7 }, 0, { retryInMs: 7_000 }],
  ['discord', { error: 'bad_status', status: 404 }, 0, { retryInMs: null, isGone: true }],
  ['jira', { error: 'timeout' }, 0, { retryInMs: null }],
  ['jira', { error: 'bad_status', status: 504 }, 0, { retryInMs: null }],
  [
    'jira',
    { error: null, status: 200, answer: '<html>Sign in' },
    0,
    { error: expect.stringContaining('sign-in page') },
  ],
  ['jira', { error: 'connection_failed' }, 1, { retryInMs: 600_000 }],
  [
    'servicenow',
    { error: null, status: 201, answer: '{"result":{"number":"INC0000001"' },
    0,
    { reference: 'INC0000001' },
  ],
])('judges %s answering %j after %d attempts', (type, result, attempts, expected) => {
  expect(outcomeOf({ status: null, answer: '', ...result }, DESTINATIONS[type], attempts)).toMatchObject(
    expected,
  );
});
