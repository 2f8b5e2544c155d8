import { type CveRecord, type KevEntry, mergeCve, type SourceRecord } from '@trisage/cve-model';
import { fileAt, readKev, readNvd } from '@trisage/feeds';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { type ChainFacts, chainFactsOf, passagesOfKev, ransomwareSources, reportedChains } from '..';
import { LOCAL, LOGGED_IN, recordOf, REMOTE } from '../fixtures/links';

const V2 = 'AV:N/AC:M/Au:N/C:C/I:C/A:C';
const V4 = 'CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:P/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N';
const SMB = 'The SMB server allows remote attackers to execute arbitrary code.';

it.each<[string[], string, Partial<ChainFacts>]>([
  [[REMOTE], SMB, { requires: 'none', role: 'entry', basis: 'cvss_v3', wormable: true }],
  [[REMOTE], 'Code execution in index.php of the FTP server panel.', { role: 'entry', wormable: false }],
  [[REMOTE], 'SQL injection.', { grants: ['info_disclosure', 'tampering', 'dos'], role: 'other' }],
  [[LOGGED_IN], SMB, { requires: 'low_priv', role: 'escalation', wormable: false }],
  [[LOGGED_IN, V2], SMB, { requires: 'none', basis: 'cvss_v2', wormable: true }],
  [[LOGGED_IN, V2], `${SMB} They must be authenticated.`, { requires: 'low_priv', basis: 'cvss_v3' }],
  [[LOCAL], '', { requires: 'low_priv', role: 'escalation' }],
  [[V4], SMB, { requires: 'user_action', basis: 'cvss_v4', wormable: false }],
  [['AV:L/AC:L/Au:N/C:C/I:C/A:C'], '', { requires: 'low_priv', role: 'escalation' }],
  [[V2], 'Code execution via a crafted web page.', { requires: 'user_action', wormable: false }],
  [['nonsense'], 'A flaw.', { requires: null, grants: [], role: null, basis: 'none', wormable: null }],
  [[], 'Unauthenticated code execution.', { requires: 'none', grants: ['code_exec'], wormable: null }],
  [[], 'It is wormable.', { wormable: true }],
  [[], 'It is not wormable.', { wormable: null }],
  [[], 'An SSRF, chainable with CVE-2099-0002 for code execution.', { grants: ['internal_access'] }],
])('reads %j with "%s"', (vectors, text, facts) => {
  expect(chainFactsOf(recordOf(vectors, text), null)).toMatchObject(facts);
});

it('gives a rejected record no facts', () => {
  const facts = chainFactsOf({ ...recordOf([REMOTE], SMB), status: 'rejected' }, null);
  expect(facts).toEqual({
    requires: null,
    grants: [],
    role: null,
    basis: 'none',
    vector: null,
    wormable: null,
  });
});

it('names only the sources that report ransomware, once each', () => {
  const uses = [
    { ransomware: true, sources: ['a', 'b'] },
    { ransomware: true, sources: ['a'] },
    { ransomware: false, sources: ['c'] },
  ];
  expect(ransomwareSources(null, uses)).toEqual(['a', 'b']);
});

(hasSharedData() ? describe : describe.skip)('real records', () => {
  const nvd = new Map<string, SourceRecord>();
  let listed: readonly KevEntry[] = [];
  const ignore = (): void => undefined;

  beforeAll(async () => {
    listed = (await readKev(fileAt(sharedPath('feeds/kev/known_exploited_vulnerabilities.json')), ignore))
      .entries;
    for (const name of ['converted/kev-cves.json.gz', 'kev-cves.json.gz']) {
      for await (const batch of readNvd(fileAt(sharedPath('feeds/nvd', name)), ignore)) {
        for (const record of batch) nvd.set(record.id, record);
      }
    }
  }, 60_000);

  function factsOf(id: string): ChainFacts {
    const kev = listed.find((entry) => entry.id === id) ?? null;
    return chainFactsOf(mergeCve({ nvd: nvd.get(id) ?? null, kev }) as CveRecord, kev);
  }

  it.each([
    ['CVE-2017-0144', 'none', 'entry', true, true],
    ['CVE-2019-0708', 'none', 'entry', true, true],
    ['CVE-2014-0160', 'none', 'entry', false, false],
    ['CVE-2021-4034', 'low_priv', 'escalation', false, true],
    ['CVE-2021-44228', 'none', 'entry', false, true],
  ])('%s requires %s and is an %s', (id, requires, role, wormable, runsCode) => {
    expect(factsOf(id)).toMatchObject({ requires, role, wormable });
    expect(factsOf(id).grants.includes('code_exec')).toBe(runsCode);
  });

  it('finds few worms, and reports ProxyNotShell once', () => {
    expect(listed.filter(({ id }) => factsOf(id).wormable).length).toBeLessThan(listed.length / 20);
    expect(ransomwareSources(listed.find(({ ransomware }) => ransomware) ?? null, [])).toEqual(['kev']);
    const chains = reportedChains(listed.flatMap(passagesOfKev), []);
    expect(chains.filter(({ steps }) => steps.includes('CVE-2022-41040'))).toMatchObject([
      { kind: 'reported', steps: ['CVE-2022-41040', 'CVE-2022-41082'], evidence: [{}, {}] },
    ]);
  });
});
