import { asInstant, asObjects, asText, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { imageAsset } from '../../common/assets';
import type { Layout } from '../../common/either-layout';
import { jsonListParser } from '../../common/json-lists';
import { jsonOutline } from '../../common/json-outline';
import type { ReportBuilder } from '../../common/report-builder';
import { label } from '../../common/texts';
import { resourceAsset, resourcePath } from './assets';
import { type FindingList, toFinding } from './findings';

const GROUP = 'aquasecurity.github.io';
const RESOURCES = [
  'vulnerability',
  'exposedsecret',
  'configaudit',
  'rbacassessment',
  'infraassessment',
  'sbom',
].flatMap((kind) => [`${kind}reports.${GROUP}`, `cluster${kind}reports.${GROUP}`]);
const KIND = /^(?:Cluster)?(Vulnerability|ExposedSecret|ConfigAudit|RbacAssessment|InfraAssessment)Report$/;
/** A deployment makes a new replica set, with another of these, for each rollout. */
const TEMPLATE_HASH = /-[bcdfghj-np-tv-xz24-9]{6,10}$/;

/** Trivy Operator's reports, which are resources of Kubernetes. */
export const operator: Layout = {
  detect(head) {
    const outline = jsonOutline(head);
    return (
      ['apiVersion', 'items.apiVersion'].some((key) => outline.get(key)?.startsWith(GROUP)) ||
      RESOURCES.some((name) => outline.has(name))
    );
  },
  parse: jsonListParser("Trivy Operator's reports", (report) => ({
    lists: ['items', ...RESOURCES],
    read: (resource, { line }) => readResource(report, resource, line),
    endDocument({ fields, counts, line }) {
      // Each resource is whole, so a page of them may still close its own findings.
      if (asText(at(fields, 'metadata', 'continue'))) report.warnOf('page');
      const isResource = counts.size === 0 && (asText(fields['apiVersion'])?.startsWith(GROUP) ?? false);
      if (isResource) readResource(report, fields, line);
      return isResource || counts.size > 0;
    },
    end() {
      if (report.assetCount === 0) report.warnOf('empty');
    },
  })),
};

function readResource(report: ReportBuilder, resource: JsonObject, line: number): void {
  const kind = KIND.exec(asText(resource['kind']) ?? '')?.[1];
  const body = resource['report'];
  if (!kind || !body) return report.warnings.add('Resources skipped for being no report of findings', line);
  const labels = at(resource, 'metadata', 'labels');
  const workload = workloadOf(labels) ?? label(at(resource, 'metadata', 'name')) ?? kind;
  const repository = label(at(body, 'artifact', 'repository'));
  const tag = label(at(body, 'artifact', 'tag'));
  const image =
    repository &&
    asTexts([at(body, 'registry', 'server'), tag ? `${repository}:${tag}` : repository]).join('/');
  const family = label(at(body, 'os', 'family'));
  const os = label(asTexts([family, at(body, 'os', 'name')]).join(' '));
  const assetKey = String(report.assetCount);
  // Each workload that runs an image, and each kind of report, is a line of its own.
  const container = at(labels, 'trivy-operator.container.name');
  const category = label(asTexts([image && workload, container, kind]).join(' ')) ?? kind;
  report.cover(assetKey, image ? { ...imageAsset([image], null), os } : resourceAsset(null, workload), {
    scannedAt: asInstant(at(body, 'updateTimestamp')),
    extent: { category },
  });

  const ended = family && os && at(body, 'os', 'eosl') === true ? { family, release: os } : null;
  const add = (list: FindingList, entry: JsonObject, own: JsonObject): void => {
    const { title: Title, severity: Severity, description: Description } = entry;
    const context = {
      assetKey,
      imageName: null,
      ended,
      target: label(entry['target']) ?? '',
      type: label(entry['packageType']),
    };
    const finding = toFinding(list, { Title, Severity, Description, ...own }, context);
    if (finding) report.add([finding], line);
    else report.warnings.add(`${list} skipped for having no id`, line);
  };
  for (const entry of asObjects(at(body, 'vulnerabilities')))
    add('Vulnerabilities', entry, {
      VulnerabilityID: entry['vulnerabilityID'],
      PkgName: entry['resource'],
      PkgPath: entry['packagePath'],
      PkgIdentifier: { PURL: entry['packagePURL'] },
      InstalledVersion: entry['installedVersion'],
      FixedVersion: entry['fixedVersion'],
      CVSS: entry['cvss'] ?? { nvd: { V3Score: entry['score'] } },
    });
  for (const entry of asObjects(at(body, 'secrets')))
    add('Secrets', entry, { RuleID: entry['ruleID'], Match: entry['match'] });
  for (const entry of asObjects(at(body, 'checks')).filter(({ success }) => success !== true))
    add('Misconfigurations', entry, {
      ID: entry['checkID'],
      Message: asTexts(entry['messages']).join('\n'),
      Resolution: entry['remediation'],
    });
}

function workloadOf(labels: unknown): string | null {
  const [Namespace, Kind, Name] = ['namespace', 'kind', 'name'].map((part) =>
    label(at(labels, `trivy-operator.resource.${part}`)),
  );
  return Kind === 'ReplicaSet' && Name && TEMPLATE_HASH.test(Name)
    ? resourcePath({ Namespace, Kind: 'Deployment', Name: Name.replace(TEMPLATE_HASH, '') })
    : resourcePath({ Namespace, Kind, Name });
}
