import { detectFormat } from '../formats/registry';
import { jsonOutline } from './json-outline';

it('outlines the documents among log lines, up to where the text is cut', () => {
  const head = '[INFO] say "hi {\n{"level":"warn"}\n[{"a":[{"b":"\\"c\\": 1"}],"d":"cut of';
  expect(Object.fromEntries(jsonOutline(head))).toEqual({
    level: 'warn',
    a: '',
    'a.b': '\\"c\\": 1',
    d: 'cut of',
  });
});

it.each([
  [
    'OpenVEX',
    { '@context': 'https://openvex.dev/ns', statements: [{ vulnerability: { name: 'CVE-2026-1000' } }] },
  ],
  ['an inventory', [{ host: 'web-1', owner: 'ops', tags: ['runs', 'matches'] }]],
  ['Syft', { artifacts: [], source: { target: '.' }, descriptor: { name: 'syft' } }],
  ['Bandit', { errors: [], results: [{ test_id: 'B101', filename: 'a.py' }] }],
  ['a bare list of flaws', { version: '15.0.0', vulnerabilities: [{ id: 'x', severity: 'High' }] }],
  ['a nested SBOM', { attachment: { bomFormat: 'CycloneDX' } }],
])('does not take %s for a report', (_name, json) => {
  expect(detectFormat(JSON.stringify(json))).toBeNull();
});
