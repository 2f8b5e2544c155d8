import {
  asNumber,
  asObjects,
  asText,
  at,
  instantOfSeconds,
  type JsonObject,
  parseTime,
} from '@trisage/text-streams';
import { portLocation } from '../../common/locations';
import { sourceFinding } from '../../common/source-finding';
import { statedAdvisory } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFinding } from '../../types';
import { adviceOf, type AwsItem, packageFindings, resourceFinding } from './item';

export function readInspector(finding: JsonObject): AwsItem {
  const { status, firstObservedAt } = finding;
  return {
    resources: asObjects(finding['resources']),
    status:
      status === 'CLOSED' ? 'fixed' : status === 'SUPPRESSED' ? { called: 'suppressed in Inspector' } : null,
    // The API itself counts seconds, which the command line turns into text. Events write Java's dates.
    firstSeenAt:
      parseTime(asText(firstObservedAt)?.replace(/\.\d+(?= UTC )/, '') ?? null) ??
      instantOfSeconds(firstObservedAt),
    findingsOn: (platform) => findingsOf(finding, platform),
  };
}

function findingsOf(finding: JsonObject, platform: string | null): ScannerFinding[] {
  const {
    packageVulnerabilityDetails: flaw,
    codeVulnerabilityDetails: code,
    networkReachabilityDetails: network,
  } = finding;
  // A detector's next version must find the same finding again.
  const detector = label(at(code, 'detectorId'))?.replace(/@v[\d.]+$/, '');
  const id = label(at(flaw, 'vulnerabilityId') ?? detector ?? finding['title']);
  if (id === null) return [];
  const advisory = statedAdvisory({
    id,
    otherIds: [at(flaw, 'relatedVulnerabilities')],
    title: at(code, 'detectorName') ?? finding['title'],
    description: finding['description'],
    cwes: at(code, 'cwes'),
    rating: finding['severity'],
    cvss: asObjects(at(flaw, 'cvss')).map((cvss) => ({
      score: cvss['baseScore'],
      vector: cvss['scoringVector'],
    })),
  });
  const solution = adviceOf(finding);
  if (flaw)
    return packageFindings(advisory, {
      packages: asObjects(at(flaw, 'vulnerablePackages')),
      platform,
      fixAvailable: finding['fixAvailable'],
      vendor: at(flaw, 'source'),
      vendorRating: at(flaw, 'vendorSeverity'),
    });
  if (code) {
    const place = at(code, 'filePath');
    return [
      sourceFinding('', advisory, { file: at(place, 'filePath'), line: at(place, 'startLine'), solution }),
    ];
  }
  const location = portLocation(
    asNumber(at(network, 'openPortRange', 'begin')),
    asText(at(network, 'protocol')),
  );
  return [resourceFinding(advisory, { kind: 'misconfiguration', location, solution })];
}
