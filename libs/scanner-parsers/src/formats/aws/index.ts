import { asObject, asObjects, asText, at, checkLimit, type JsonObject } from '@trisage/text-streams';
import { jsonListParser, type ListDocument, type ListReader } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import type { ReportBuilder } from '../../common/report-builder';
import type { ScannerFormat } from '../../types';
import { readAsff } from './asff';
import { readInspector } from './inspector';
import { resourceOf } from './resource';

const SIGNATURES = [
  ...['findings.', 'detail.', ''].map((list) => [`${list}findingArn`]),
  ...['Findings.', 'detail.findings.', ''].flatMap((list) => [
    [`${list}ProductArn`],
    [`${list}AwsAccountId`, `${list}GeneratorId`],
  ]),
];
const TOKENS = ['nextToken', 'NextToken'];

export const aws: ScannerFormat = {
  id: 'aws',
  name: 'AWS Inspector or Security Hub JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    const others = [...outline.keys()].filter((key) => !TOKENS.includes(key)).join();
    // With no token, an empty `findings` is also DefectDojo's, which then names an asset to close them on.
    const isEmpty = others === 'Findings' || (others === 'findings' && outline.size > 1);
    return isEmpty || matchesAnySignature(outline, SIGNATURES);
  },
  parse: jsonListParser("AWS's findings", (report) => new AwsReader(report)),
};

class AwsReader implements ListReader {
  readonly lists = ['findings', 'Findings'];
  readonly mayBeEmpty = true;
  private hasNextPage = false;

  constructor(private readonly report: ReportBuilder) {}

  read(stated: JsonObject, { line }: { line: number }): void {
    const item = 'findingArn' in stated ? readInspector(stated) : readAsff(stated);
    const resources = item.resources.flatMap((resource) => resourceOf(resource) ?? []);
    if (resources.length === 0)
      return this.report.warnings.add('Findings skipped for naming no resource', line);
    const found = item.findingsOn(resources[0]?.asset.os ?? null);
    if (found.length === 0) return this.report.warnings.add('Findings skipped for having no id', line);
    checkLimit('assetFindings', resources.length * found.length);

    const findings = resources.flatMap(({ id, asset, architecture }) => {
      // An export of one product's findings says nothing of another's.
      const assetKey = `${id}\n${item.product ?? ''}`;
      this.report.cover(assetKey, asset, { extent: { architecture, category: item.product } });
      // AWS closes the findings of each image that is deleted, though the next build may have them too.
      if (item.status === 'fixed' && asset.kind === 'image') return [];
      return found.map((finding) => ({ ...finding, assetKey, firstSeenAt: item.firstSeenAt }));
    });
    this.report.add(findings, line, item.status);
  }

  endDocument({ key, fields, counts, line }: ListDocument): boolean {
    if (counts.size > 0) {
      this.hasNextPage = TOKENS.some((name) => asText(fields[name]) !== null);
      return true;
    }
    const event = asObject(fields['detail']);
    const items = asObjects(at(event, 'findings') ?? event ?? fields);
    const findings = items.filter((one) =>
      ['findingArn', 'ProductArn', 'GeneratorId'].some((name) => name in one),
    );
    if (findings.length === 0) return false;
    if (event || !key.includes('.')) this.report.markIncomplete('changes');
    for (const finding of findings) this.read(finding, { line });
    return true;
  }

  end(): void {
    // A last page has no token for those before it, and an answer does not repeat its filter.
    this.report.markUnproven();
    if (this.hasNextPage) this.report.markIncomplete('page');
  }
}
