import fc from 'fast-check';
import { closingNotes, scriptNotes } from './notes';
import { Slots } from './slots';
import { findUnverified, findVerifiedLinks } from './unverified';
import { VisibleText } from './visible-text';

describe('what is unverified', () => {
  const facts = {
    id: 'CVE-2021-44228',
    cvssScore: 10,
    fixedVersions: ['2.17.0', '1.1.1k', '3.0.2-0ubuntu1.6'],
    patchLinks: ['https://example.com/patch/', 'https://example.com/a_(b)'],
    fix: 'Install KB5005565.',
  };

  it.each([
    'Upgrade to v2.17.0, or 2.17 (cve-2021-44228, CVSS 10.0, EPSS 94.4%).',
    'Use log4j-core-2.17.0.jar, 1.1.1k or 3.0.2, and KB 5005565.',
    'See [the patch](https://example.com/patch), **https://example.com/a_(b)**.',
    'Edit conf.d/site, and see example.com/patch.',
    '## 1.2 Steps\n1. Bind to 127.0.0.1.\n[int](Get-Date)',
  ])('passes %j', (answer) => {
    expect(findUnverified(answer, facts)).toEqual({ cveIds: [], links: [], versions: [] });
  });

  it.each([
    ['Also CVE‑2021‑4422.', 'cveIds', ['CVE-2021-4422']],
    ['Go to 2.17.1, 12.17.0 or 2.1.', 'versions', ['2.17.1', '12.17.0', '2.1']],
    ['Take 1.1.1l or 2.17.0-rc1.', 'versions', ['1.1.1l', '2.17.0-rc1']],
    ['Take 3.0.2-0ubuntu1.7, 8u191, KB5005566', 'versions', ['3.0.2-0ubuntu1.7', '8u191', 'KB5005566']],
    ['See https://example.com/patch/2.9.zip.', 'links', ['https://example.com/patch/2.9.zip']],
    ['![x](//example.net/x) www.example.org', 'links', ['//example.net/x', 'www.example.org']],
    ['[Fix](vendor.example/fix) or example.net/get', 'links', ['vendor.example/fix', 'example.net/get']],
  ])('flags %j', (answer, kind, found) => {
    expect(findUnverified(answer, facts)).toEqual({ cveIds: [], links: [], versions: [], [kind]: found });
  });

  it('vouches only for the whole of a link in the facts', () => {
    const answer = '[a](https://example.com/patch) https://example.co https://example.com/patch/x';
    expect(findVerifiedLinks(answer, facts)).toEqual(['https://example.com/patch']);
  });
});

it('drops reasoning and keeps characters whole, wherever the pieces break', () => {
  const text = '<think>a < b</think>\n\nUse 🔧 if a <t b.<think>more</think> Done <thin';
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(text.length), { maxLength: 40 }), (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const visible = new VisibleText();
      const shown = [...edges.map((at, n) => visible.add(text.slice(at, edges[n + 1]))), visible.end()];
      expect(shown.map((piece) => Buffer.from(piece).toString()).join('')).toBe(
        'Use 🔧 if a <t b. Done <thin',
      );
    }),
    { seed: 1 },
  );
});

it('closes an open code block before its notes', () => {
  expect(closingNotes('```bash\nls', ['Note.'])).toBe('\n```\n\n---\n\nNote.\n');
  expect(closingNotes('```bash\nls\n```', ['Note.'])).toBe('\n\n---\n\nNote.\n');
});

it('says which script is missing or unguarded', () => {
  const guarded = '```bash\n[ "$1" = --apply ]\n```\n```powershell\nparam([switch]$Apply)\n```';
  expect(scriptNotes(guarded)).toEqual([]);
  expect(scriptNotes('```bash\napt upgrade\n```\nUse --apply.')).toEqual([
    expect.stringContaining('bash script has no `--apply`'),
    expect.stringContaining('no PowerShell script'),
  ]);
});

it('queues a fourth guide for 15 seconds and no longer', async () => {
  jest.useFakeTimers();
  const slots = new Slots({ tryLock: async () => ({ release: async () => undefined }) });
  const take = () => slots.take('guide', new AbortController().signal);
  const [release] = await Promise.all([take(), take(), take()]);
  const [fourth, fifth] = [take(), take()];
  jest.advanceTimersByTime(14_999);
  release();
  jest.advanceTimersByTime(1);
  jest.useRealTimers();
  await expect(fifth).rejects.toMatchObject({ kind: 'busy' });
  await expect(fourth).resolves.toBeInstanceOf(Function);
});
