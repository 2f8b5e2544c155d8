import { InputError } from '@trisage/text-streams';
import { Readable } from 'node:stream';
import { type Chain, derivedChains, readValidatedChains, reportedChains } from '..';
import { cve, linkOf, LOCAL, REMOTE } from '../fixtures/links';

const [A, B, C] = [cve(1), cve(2), cve(3)];

it.each<[string, string | null, string[][]]>([
  [`This vulnerability is chainable with ${B}.`, A, [[A, B]]],
  [`It was chained with ${B} and ${C}.`, A, [[A, B, C]]],
  [
    `It can be combined with ${B} or ${C}.`,
    A,
    [
      [A, B],
      [A, C],
    ],
  ],
  [`It could be chained with ${B} as represented by ${C}.`, A, [[A, B]]],
  [`They chained ${B} followed by ${A}.`, null, [[B, A]]],
  [`${A} and ${B} were used together.`, null, [[A, B]]],
  [`They exploited ${A} and ${B}.`, null, []],
  [`They used ${A} and ${B} in conjunction with stolen passwords.`, null, []],
  [`It cannot be chained with ${B}.`, A, []],
  [`It is a patch bypass for ${B}. It is distinct from ${C}.`, A, []],
])('reads "%s"', (text, about, steps) => {
  expect(reportedChains([{ source: 'kev', text, url: null, about }], []).map((chain) => chain.steps)).toEqual(
    steps,
  );
});

it('joins the evidence for one set, and puts the entry first', () => {
  const passages = ['a', 'b', 'b'].map((source) => ({
    source,
    text: `${A} was chained with ${B}.`,
    url: null,
    about: null,
  }));
  expect(reportedChains(passages, [linkOf(1, LOCAL), linkOf(2, REMOTE)])).toMatchObject([
    { steps: [B, A], platform: 'Acme Gate', evidence: [{ source: 'a' }, { source: 'b' }] },
  ]);
});

it('derives a few chains for each product, whatever the order of the links', () => {
  const links = Array.from({ length: 40 }, (_, n) =>
    linkOf(n, n % 2 ? LOCAL : REMOTE, n < 2 ? 'Acme Mail' : 'Acme Gate'),
  );
  const chains = derivedChains(links);
  expect(chains.map(({ platform }) => platform?.slice(5)).join()).toBe('Gate,Mail,Gate,Gate,Gate,Gate');
  expect(derivedChains([...links].reverse())).toEqual(chains);
});

describe('validated chains', () => {
  const chain = { id: 'lab', steps: [A.toLowerCase(), { cve_id: B }], evidence: 'Ran it.' };
  const read = (content: unknown): Promise<Chain[]> =>
    readValidatedChains(
      Readable.from([Buffer.from(typeof content === 'string' ? content : JSON.stringify(content))]),
    );

  it.each([[chain], [[chain]], [{ chains: [chain] }], [`\uFEFF${JSON.stringify(chain)}\r\n\r\n`]])(
    'reads %j',
    async (content) => {
      expect(await read(content)).toEqual([
        {
          id: 'lab',
          kind: 'validated',
          platform: null,
          steps: [A, B],
          evidence: [{ source: 'operator', text: 'Ran it.', url: null }],
        },
      ]);
    },
  );

  it('keeps all that the evidence says, and reads its own output', async () => {
    const url = 'https://lab.example/1';
    const chains = await read({
      steps: [A, B],
      evidence: [url, { source: 'Lab', text: 'Ran it', url, runs: { passed: 3 } }],
    });
    expect(chains[0]?.evidence).toEqual([
      { source: 'operator', text: url, url },
      { source: 'Lab', text: 'Ran it; runs: passed: 3', url },
    ]);
    expect(await read(chains.map((one) => JSON.stringify(one)).join('\n'))).toEqual(chains);
  });

  it.each([
    [{ ...chain, evidence: [' ', {}, true] }, 'chain 1 ("lab"): "evidence" is missing'],
    [{ ...chain, steps: [A, A] }, 'two or more'],
    [{ ...chain, steps: [A, 'x'] }, 'step 2 is not a CVE id'],
    [{ ...chain, kind: 'derived' }, 'only validated'],
    [[chain, chain], 'chain 2 ("lab"): the id "lab" is used twice'],
    [[], 'no chain'],
    [`${JSON.stringify(chain)}\nstray words\n`, 'line 2'],
  ])('refuses %j', async (content, cause) => {
    await expect(read(content)).rejects.toThrow(InputError);
    await expect(read(content)).rejects.toThrow(cause);
  });
});
