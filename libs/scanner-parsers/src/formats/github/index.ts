import { asNumber, asObject, asObjects, at, type JsonObject } from '@trisage/text-streams';
import { newAsset, projectName } from '../../common/assets';
import { jsonListParser, type ListDocument, type ListReader } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import type { ReportBuilder } from '../../common/report-builder';
import { label } from '../../common/texts';
import type { ScannerFormat } from '../../types';
import { codeScanningFinding, dependabotFinding, graphqlFinding, statusOf } from './alert';

const SIGNATURES = [
  ...['', 'alert.'].flatMap((alert) => [
    [`${alert}security_advisory`, `${alert}state`],
    [`${alert}rule.id`, `${alert}most_recent_instance`],
    [`${alert}rule.id`, `${alert}tool.name`, `${alert}html_url`],
  ]),
  ['data.repository.vulnerabilityAlerts'],
  ['data.search.nodes.vulnerabilityAlerts'],
];
/** The REST API's usual and largest pages. Only a header, which a file lacks, says whether more follow. */
const PAGE_SIZES = [30, 100];

export const github: ScannerFormat = {
  id: 'github',
  name: 'GitHub alerts JSON',
  extensions: ['.json'],
  detect: (head) => matchesAnySignature(jsonOutline(head), SIGNATURES),
  parse: jsonListParser("GitHub's alerts", (report) => new GitHubReader(report)),
};

class GitHubReader implements ListReader {
  readonly lists = ['data.search.nodes'];
  readonly mayBeEmpty = true;
  private listed = 0;
  private hasMoreRepositories = false;
  /** For each repository in GraphQL's answers. */
  private readonly pages = new Map<string, { alerts: number; hasNext: boolean }>();

  constructor(private readonly report: ReportBuilder) {}

  read(repository: JsonObject, { line }: { line: number }): void {
    const connection = asObject(repository['vulnerabilityAlerts']);
    if (!connection) return;
    const fullName = label(repository['nameWithOwner']);
    const name =
      projectName(label(repository['url'])) ??
      (fullName ? `https://github.com/${fullName}` : label(repository['name']));
    const key = name ?? '';
    const edges = asObjects(connection['edges']).map((edge) => edge['node']);
    const nodes = asObjects(connection['nodes'] ?? edges);
    for (const node of nodes) {
      const finding = graphqlFinding(key, node);
      if (finding) this.report.add([finding], line, statusOf(node));
      else this.report.warnings.add('Alerts skipped for having no id', line);
    }
    const alerts = (this.pages.get(key)?.alerts ?? 0) + nodes.length;
    const total = asNumber(connection['totalCount']);
    const hasNext = at(connection, 'pageInfo', 'hasNextPage') === true || alerts < (total ?? 0);
    this.pages.set(key, { alerts, hasNext });
    this.report.cover(key, newAsset('project', name), { extent: hasNext ? { isIncomplete: true } : {} });
  }

  endDocument({ key, fields, counts, line }: ListDocument): boolean {
    const repository = asObject(fields['data.repository']);
    if (repository) this.read(repository, { line });
    if (repository || counts.size > 0) {
      if (asObjects(fields['errors']).length > 0) this.report.markIncomplete('failed');
      this.hasMoreRepositories = at(fields['data.search.pageInfo'], 'hasNextPage') === true;
      return counts.size > 0 || this.pages.size > 0;
    }
    const alert = asObject(fields['alert']) ?? fields;
    if (!('security_advisory' in alert || 'rule' in alert)) {
      // The API's refusal, in the place of a page.
      if ('documentation_url' in fields) this.report.markIncomplete('failed');
      return false;
    }
    if (key.includes('.') && alert === fields) this.listed++;
    else this.report.markIncomplete('changes');
    this.readAlert(alert, fields['repository'], line);
    return true;
  }

  end(): void {
    // Any list may be a search, and GraphQL's total is then that of the search.
    this.report.markUnproven();
    const hasNext = this.hasMoreRepositories || [...this.pages.values()].some((page) => page.hasNext);
    if (hasNext || PAGE_SIZES.includes(this.listed)) this.report.warnOf('page');
  }

  private readAlert(alert: JsonObject, repository: unknown, line: number): void {
    const url = /^https?:\/\/[^/]+\/[^/]+\/[^/]+/.exec(
      label(alert['html_url'] ?? at(repository, 'html_url')) ?? '',
    );
    const name = projectName(url?.[0] ?? null);
    const isCode = 'rule' in alert;
    const ref = label(at(alert, 'most_recent_instance', 'ref'));
    const branch = ref?.startsWith('refs/pull/') ? ref : null;
    const key = isCode ? [name, 'code', branch].join('\n') : (name ?? '');
    const finding = isCode ? codeScanningFinding(key, alert) : dependabotFinding(key, alert);
    if (!finding) return this.report.warnings.add('Alerts skipped for having no id', line);
    this.report.cover(
      key,
      { ...newAsset('project', name), attributes: branch ? { branch } : {} },
      { extent: { category: isCode ? 'code-scanning' : undefined } },
    );
    this.report.add([finding], line, statusOf(alert));
  }
}
