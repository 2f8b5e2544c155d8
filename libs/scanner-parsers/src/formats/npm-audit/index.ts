import { asNumber, asObject, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { newAsset } from '../../common/assets';
import { jsonListParser } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { type Advisory, packageFinding } from '../../common/package-finding';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label, solutionText } from '../../common/texts';
import type { Extent, ScannerFinding, ScannerFormat } from '../../types';

const SIGNATURES = [
  ['auditReportVersion'],
  ['actions', 'advisories'],
  ['actions.resolves'],
  ['advisories', 'metadata.vulnerabilities'],
];

export const npmAudit: ScannerFormat = {
  id: 'npm-audit',
  name: 'npm audit JSON',
  extensions: ['.json'],
  detect: (head) => matchesAnySignature(jsonOutline(head), SIGNATURES),
  parse: jsonListParser('a report of npm audit', (report) => ({
    lists: ['actions'],
    maps: ['advisories', 'vulnerabilities'],
    read(item, { list, line, document: { key } }) {
      if (list === 'actions') return;
      for (const finding of (list === 'advisories' ? ofAdvisory : ofPackage)(key, item))
        if (finding) report.add([finding], line);
        else report.warnings.add('Advisories skipped for having no id', line);
    },
    endDocument({ key, counts, fields: { metadata } }) {
      const isReport = counts.has('advisories') || counts.has('vulnerabilities');
      const extent: Extent = showsNothingOmitted(metadata) ? {} : { mayBeNarrowed: true };
      if (isReport) report.cover(key, newAsset('project', null), { extent });
      return isReport;
    },
  })),
};

/** npm 6 counts the packages that it audited. Later versions count those that `--omit` left out too. */
function showsNothingOmitted(metadata: unknown): boolean {
  const omissible = ['dev', 'optional', 'peer'].map((kind) => asNumber(at(metadata, 'dependencies', kind)));
  return Boolean(asNumber(at(metadata, 'devDependencies'))) || omissible.every((count) => count === 0);
}

/** Up to npm 6, and pnpm: one finding for each installed version. */
function ofAdvisory(assetKey: string, item: JsonObject): (ScannerFinding | null)[] {
  const advisory = advisoryOf(item, item['id']);
  if (!advisory) return [null];
  const patched = label(item['patched_versions']) ?? '';
  const fixed = [...patched.matchAll(/>= ?(\d[\w.+-]*)/g)].map(([, version]) => version);
  const fixState = patched === '<0.0.0' ? 'not_fixed' : undefined;
  const versions = new Set(asObjects(item['findings']).map(({ version }) => label(version)));
  return [...versions].map((version) => {
    const affected = statedPackage({ name: item['module_name'], ecosystem: 'npm', version, fixed });
    const finding = packageFinding(assetKey, { ...advisory, fixState }, affected);
    return { ...finding, solution: finding.solution ?? solutionText(item['recommendation']) };
  });
}

/** From npm 7, which gives no installed version. A name in `via` only points to another package. */
function ofPackage(assetKey: string, item: JsonObject): (ScannerFinding | null)[] {
  const fix = item['fixAvailable'];
  const parent = asObject(fix) && asTexts([at(fix, 'name'), at(fix, 'version')]).join(' to ');
  const advice = parent ? label(`Upgrade ${parent}.`) : fix === true ? 'Run `npm audit fix`.' : null;
  return asObjects(item['via']).map((via) => {
    const advisory = advisoryOf(via, via['source']);
    if (!advisory) return null;
    const range = label(via['range']);
    const fixed = /<(\d[\w.+-]*)$/.exec(range ?? '')?.[1];
    const fixState = fixed || fix ? 'fixed' : fix === false ? 'not_fixed' : null;
    const affected = statedPackage({ name: via['name'] ?? item['name'], ecosystem: 'npm', fixed });
    const finding = packageFinding(assetKey, { ...advisory, fixState }, affected);
    return {
      ...finding,
      solution: advice ?? finding.solution,
      evidence: range && `Affected versions: ${range}`,
    };
  });
}

/** npm's own number changes whenever the advisory is edited, so it is the last resort. */
function advisoryOf(item: JsonObject, npmId: unknown): Advisory | null {
  const ghsa = label(item['github_advisory_id']) ?? /GHSA(?:-\w{4}){3}/.exec(label(item['url']) ?? '')?.[0];
  const number = label(npmId);
  const id = ghsa ?? label(asTexts(item['cves'])[0]) ?? (number && `NPM-${number}`);
  if (!id) return null;
  return statedAdvisory({
    id,
    otherIds: [item['cves']],
    title: item['title'],
    description: item['overview'],
    cwes: item['cwe'],
    rating: item['severity'],
    cvss: [{ score: at(item, 'cvss', 'score'), vector: at(item, 'cvss', 'vectorString') }],
  });
}
