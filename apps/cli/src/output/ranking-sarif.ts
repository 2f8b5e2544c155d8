import type { RankedFinding, Ranking } from '@trisage/local/ranking';
import { productVersion } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { upTo } from './ranking-data';
import { fixOf } from './ranking-layout';
import { caveatsOf } from './ranking-notes';
import type { Presentation } from './ranking-table';
import { print } from './terminal';

/** GitHub shows these numbers as critical, high, medium and low. */
const RATINGS: Record<Band, { level: string; securitySeverity: string }> = {
  ACT: { level: 'error', securitySeverity: '9.5' },
  ATTEND: { level: 'error', securitySeverity: '8.0' },
  TRACK: { level: 'warning', securitySeverity: '5.5' },
  MONITOR: { level: 'note', securitySeverity: '2.0' },
};

/** Old findings are listed too, because code scanning takes a missing one for fixed. */
export async function printRankingSarif(ranking: Ranking, { limit = Infinity }: Presentation): Promise<void> {
  await print(
    '{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"results":[',
  );
  const rules = new Map<string, object>();
  let separator = '\n';
  for await (const page of upTo(limit, ranking.pages())) {
    // The first of a rule's findings is its highest.
    for (const finding of page) if (!rules.has(finding.rule)) rules.set(finding.rule, ruleOf(finding));
    if (!(await print(separator + page.map((finding) => JSON.stringify(resultOf(finding))).join(',\n'))))
      return;
    separator = ',\n';
  }
  const rest = {
    tool: { driver: { name: 'Trisage', version: productVersion(), rules: [...rules.values()] } },
    invocations: [
      {
        executionSuccessful: ranking.noScans.length === 0,
        toolExecutionNotifications: caveatsOf(ranking).map((text) => ({ message: messageOf(text) })),
      },
    ],
  };
  await print(`\n],${JSON.stringify(rest).slice(1)}]}\n`);
}

function ruleOf({ rule, title, band, cweIds }: RankedFinding): object {
  const tags = new Set(['security', ...cweIds.map((id) => `external/cwe/${id.toLowerCase()}`)]);
  return {
    id: rule,
    shortDescription: messageOf(title),
    properties: { 'security-severity': RATINGS[band].securitySeverity, tags: [...tags] },
  };
}

function resultOf(finding: RankedFinding): object {
  const {
    rule,
    band,
    score,
    title,
    reasoning,
    asset,
    location,
    line,
    files = [],
    isNew,
    cveIds,
    dueAt,
  } = finding;
  const place = finding.package ? `${finding.package} ${finding.installedVersion ?? ''}`.trim() : location;
  // Code scanning drops a result that has no file, so the asset's name stands in for one.
  const paths = files.length > 0 ? files : [asset];
  return {
    ruleId: rule,
    level: RATINGS[band].level,
    message: messageOf(
      `${band} ${score}: ${title}${place && ` (${place})`}\n${reasoning}\n${fixOf(finding)}`,
    ),
    locations: paths.map((path) => ({
      physicalLocation: {
        artifactLocation: { uri: Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/') },
        region: { startLine: Math.max(line ?? 1, 1) },
      },
    })),
    ...(isNew !== undefined && { baselineState: isNew ? 'new' : 'unchanged' }),
    properties: { band, score, asset, cveIds, dueAt },
  };
}

/** In SARIF's plain text, brackets make links and braces make placeholders. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
