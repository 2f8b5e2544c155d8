import { asInstant, asNumber, asObjects, at, type JsonObject } from '@trisage/text-streams';
import type { ItemStatus } from '../../common/report-builder';
import { sourceFinding } from '../../common/source-finding';
import { statedAdvisory } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFinding, Severity } from '../../types';
import { adviceOf, type AwsItem, packageFindings, resourceFinding } from './item';

/** The least `Normalized` of each label, for findings from before there were labels. */
const LABELS: readonly (readonly [number, Severity])[] = [
  [90, 'critical'],
  [70, 'high'],
  [40, 'medium'],
  [1, 'low'],
  [0, 'info'],
];

/** Reads a finding in the AWS Security Finding Format. */
export function readAsff(finding: JsonObject): AwsItem {
  const product = label(finding['ProductArn'])?.split('/').at(-1)?.toLowerCase();
  return {
    product: product === 'inspector' ? undefined : product,
    resources: asObjects(finding['Resources']),
    status: statusOf(finding),
    firstSeenAt: asInstant(finding['FirstObservedAt'] ?? finding['CreatedAt']),
    findingsOn: (platform) => findingsOf(finding, platform ?? platformOf(finding)),
  };
}

function statusOf(finding: JsonObject): ItemStatus {
  const workflow = at(finding, 'Workflow', 'Status');
  const hasPassed = at(finding, 'Compliance', 'Status') === 'PASSED';
  if (hasPassed || finding['RecordState'] === 'ARCHIVED' || workflow === 'RESOLVED') return 'fixed';
  return workflow === 'SUPPRESSED'
    ? { called: 'suppressed in Security Hub', reason: at(finding, 'Note', 'Text') }
    : null;
}

function platformOf({ ProductFields: fields }: JsonObject): string | null {
  const stated = asObjects(fields).flatMap((all) => Object.entries(all));
  return label(stated.find(([name]) => name.endsWith('/platform'))?.[1]);
}

function findingsOf(finding: JsonObject, platform: string | null): ScannerFinding[] {
  const severity = finding['Severity'] ?? at(finding, 'FindingProviderFields', 'Severity');
  const normalized = asNumber(at(severity, 'Normalized')) ?? -1;
  const stated = {
    title: finding['Title'],
    description: finding['Description'],
    rating: at(severity, 'Label') ?? LABELS.find(([least]) => normalized >= least)?.[1],
  };
  const solution = adviceOf(finding);
  const flaws = asObjects(finding['Vulnerabilities']).flatMap((flaw) => {
    const id = label(flaw['Id']);
    if (id === null) return [];
    const [code] = asObjects(flaw['CodeVulnerabilities']);
    const advisory = statedAdvisory({
      ...stated,
      id,
      otherIds: [flaw['RelatedVulnerabilities']],
      cwes: code?.['Cwes'],
      cvss: asObjects(flaw['Cvss']).map((cvss) => ({ score: cvss['BaseScore'], vector: cvss['BaseVector'] })),
    });
    const place = code?.['FilePath'];
    if (place)
      return sourceFinding('', advisory, {
        file: at(place, 'FilePath'),
        line: at(place, 'StartLine'),
        solution,
      });
    return packageFindings(advisory, {
      packages: asObjects(flaw['VulnerablePackages']),
      platform,
      fixAvailable: flaw['FixAvailable'],
      vendor: at(flaw, 'Vendor', 'Name'),
      vendorRating: at(flaw, 'Vendor', 'VendorSeverity'),
    });
  });
  if (flaws.length > 0) return flaws;

  // Only for a control does the generator name the check. Otherwise it names a product or a detector.
  const control = finding['Compliance'];
  const id =
    label(control && (at(control, 'SecurityControlId') ?? finding['GeneratorId'])) ?? label(stated.title);
  if (id === null) return [];
  const kind = control ? 'misconfiguration' : 'vulnerability';
  return [resourceFinding(statedAdvisory({ ...stated, id }), { kind, solution })];
}
