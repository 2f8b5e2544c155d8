import { readReport } from '@trisage/scanner-parsers';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { heldAdvisories } from './fixtures/held-advisories';
import { Matcher } from './matcher';

const json = (name) => (hasSharedData() ? JSON.parse(readFileSync(sharedPath('sboms', name), 'utf8')) : {});

/** The expected answer leaves out some packages of these files whole, although their versions are below the fixes. */
const LEFT_OUT = { 'syft--rhel9.4.cdx.json.gz': 73, 'cdxgen--almalinux9.2.cdx.json.gz': 12 };

function* records() {
  for (const name of readdirSync(sharedPath('advisories/matching'))) {
    const bytes = gunzipSync(readFileSync(sharedPath('advisories/matching', name)));
    for (let start = 0, end; (end = bytes.indexOf('\n', start)) > 0; start = end + 1)
      yield JSON.parse(bytes.toString('utf8', start, end));
  }
}

(hasSharedData() ? describe : describe.skip)('the real SBOMs', () => {
  const [counts, answers] = [json('expected.json'), json('expected-matches.json')];
  let matcher;
  beforeAll(() => void (matcher = new Matcher(heldAdvisories(records()))));
  afterAll(() => void (matcher = null));

  it('are all here', () => expect(Object.keys(counts)).toHaveLength(27));

  for (const [file, { purls }] of Object.entries(counts)) {
    it(`${file} gives its components and their advisories`, async () => {
      const [{ components }] = (
        await readReport(createReadStream(sharedPath('sboms', file)))
      ).components.values();
      expect(components).toHaveLength(purls);

      const { matches, notChecked } = answers[file];
      const unanswered = new Set(Object.values(notChecked).flat());
      const found = (await matcher.match(components)).filter(
        ({ component, advisoryIds }) => advisoryIds.length > 0 && !unanswered.has(component.purl),
      );
      const pairs = (entries) => entries.flatMap(([purl, ids]) => ids.map((id) => `${purl} ${id}`)).sort();
      const ours = found.map(({ component, advisoryIds }) => [component.purl, advisoryIds]);
      expect(pairs(ours.filter(([purl]) => purl in matches))).toEqual(pairs(Object.entries(matches)));
      expect(pairs(ours.filter(([purl]) => !(purl in matches)))).toHaveLength(LEFT_OUT[file] ?? 0);
    });
  }
});
