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

const NUMBERED = /^((?:\w+\.)+\d+) (.+?)\.?$/;

/** Reads a finding in the AWS Security Finding Format. */
export function readAsff(finding: JsonObject): AwsItem {
  const product = label(finding['ProductArn'])?.split('/').at(-1)?.toLowerCase();
  return {
    product: product === 'inspector' ? undefined : product,
    resources: asObjects(finding['Resources']),
    status: statusOf(finding, product),
    firstSeenAt: asInstant(finding['FirstObservedAt'] ?? finding['CreatedAt']),
    findingsOn: (platform) => findingsOf(finding, platform ?? platformOf(finding)),
  };
}

function statusOf(finding: JsonObject, product: string | undefined): ItemStatus {
  const [workflow, compliance] = [at(finding, 'Workflow', 'Status'), at(finding, 'Compliance', 'Status')];
  if (compliance === 'PASSED' || finding['RecordState'] === 'ARCHIVED') return 'fixed';
  if (workflow !== 'RESOLVED' && workflow !== 'SUPPRESSED') return null;
  // Anyone can mark a finding as resolved. Inspector and the controls say for themselves when it is gone.
  if (workflow === 'RESOLVED' && product !== 'inspector' && compliance !== 'FAILED') return 'fixed';
  return {
    called: workflow === 'RESOLVED' ? 'marked as resolved in Security Hub' : 'suppressed in Security Hub',
    reason: at(finding, 'Note', 'Text'),
  };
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
  const flaws = flawsOf(finding).flatMap((flaw) => {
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
  // The plan's actions start with the title, so a control's number goes after it.
  const title = control ? label(stated.title)?.replace(NUMBERED, '$2 ($1)') : stated.title;
  return [resourceFinding(statedAdvisory({ ...stated, id, title }), { kind, solution })];
}

/** Some of Inspector's findings name their flaw only in the title: `CVE-2024-1000 - curl, libcurl`. */
function flawsOf(finding: JsonObject): JsonObject[] {
  const listed = asObjects(finding['Vulnerabilities']);
  const [, Id, names] =
    /^(CVE-\d{4}-\d{4,}) - (.+?)(?: and \d+ more)?$/.exec(label(finding['Title']) ?? '') ?? [];
  if (listed.length > 0 || !names) return listed;
  return [{ Id, VulnerablePackages: names.split(', ').map((Name) => ({ Name })) }];
}
