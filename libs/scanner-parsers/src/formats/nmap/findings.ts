import { asNumber, type XmlElement } from '@trisage/text-streams';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { portLocation } from '../../common/locations';
import type { Warnings } from '../../common/warnings';
import { severityOfScore } from '../../common/ratings';
import { label } from '../../common/texts';
import { withDetection } from '../../detection/detect';
import type { ScannerFinding } from '../../types';
import { scriptResultsOf } from './script-results';
import { isVulners, vulnersScores } from './vulners';

interface Place {
  assetKey: string;
  location: string;
  product: string | null;
  version: string | null;
  /** The distribution that the banner names, whose versions are not the maker's. */
  builtBy: string | undefined;
}

const DISTRIBUTION = /\b(?:Ubuntu|Debian|CentOS|Red Hat|Fedora|Amazon|Rocky|AlmaLinux|SUSE)\b/i;

export function findingsOf(host: XmlElement, assetKey: string, warnings: Warnings): ScannerFinding[] {
  const ports = host.child('ports')?.childrenNamed('port') ?? [];
  return [...ports, ...host.childrenNamed('hostscript')].flatMap((parent) => {
    const service = parent.child('service');
    const place: Place = {
      assetKey,
      location: portLocation(asNumber(parent.attribute('portid')), parent.attribute('protocol')),
      product: label(service?.attribute('product') ?? service?.attribute('name')),
      version: label(service?.attribute('version')),
      builtBy: DISTRIBUTION.exec(`${service?.attribute('version')} ${service?.attribute('extrainfo')}`)?.[0],
    };
    const scripts = parent.childrenNamed('script');
    const lookups = scripts.filter(isVulners);
    const checks = scripts.filter((script) => !isVulners(script));
    return [
      ...listedCves(lookups, place),
      ...checks.flatMap((script) => provenFlaws(script, place, warnings)),
    ];
  });
}

function listedCves(scripts: XmlElement[], { product, version, builtBy, ...place }: Place): ScannerFinding[] {
  const service = [product, version].filter(Boolean).join(' ');
  return [...vulnersScores(scripts)].map(([id, score]) => ({
    ...baseFinding({
      ...place,
      rule: id,
      title: label(product && `${id} in ${product}`) ?? id,
      severity: severityOfScore(score) ?? 'info',
    }),
    cveIds: [id],
    cvssScore: score,
    installedVersion: version,
    detection: { method: 'banner', ...(score === null && { unrated: true }) },
    ...(builtBy && { fixFacts: { ecosystem: builtBy } }),
    evidence: evidenceOf(service && `Inferred from the service's version: ${service}`, id),
  }));
}

// A script's own output is not kept: it shows what the exploit read, such as files and passwords.
function provenFlaws(
  script: XmlElement,
  { assetKey, location, version }: Place,
  warnings: Warnings,
): ScannerFinding[] {
  const id = label(script.attribute('id')) ?? 'script';
  return scriptResultsOf(script).flatMap(({ state, title, rating, ...facts }) => {
    if (state.startsWith('LIKELY'))
      warnings.add('Results left out for being only "likely vulnerable"', script.line);
    if (!state.startsWith('VULNERABLE')) return [];
    const severity = rating ?? severityOfScore(facts.cvssScore);
    if (severity === null) warnings.add('Vulnerable results with no rating, taken as medium', script.line);
    // One script can test for several flaws.
    const rule = label([id, facts.cveIds[0] ?? title].filter(Boolean).join(':')) ?? id;
    const finding = {
      ...baseFinding({ assetKey, location, rule, title: title ?? id, severity: severity ?? 'medium' }),
      ...facts,
      installedVersion: version,
      evidence: label(`${id}: ${state}`),
    };
    return withDetection(finding, { method: /exploitable/i.test(state) ? 'exploited' : 'probed' });
  });
}
