import type { RankedFinding, Ranking } from '@trisage/local/ranking';
import { upTo } from './ranking-data';
import { fixOf, subjectOf } from './ranking-layout';
import { caveatsOf, describeBands, describeDoubts, describeRest } from './ranking-notes';
import type { Presentation } from './ranking-table';
import { count, oneLine, print } from './terminal';
import { shortened } from './text';

/** These fit in a comment on GitHub, which may have 65,536 characters. */
const ROWS_IN_A_COMMENT = 50;
const LONGEST_CELL = 120;

export async function printRankingMarkdown(
  ranking: Ranking,
  { limit = ROWS_IN_A_COMMENT }: Presentation,
): Promise<void> {
  const rows: string[] = [];
  for await (const page of upTo(limit, ranking.pages({ newOnly: true }))) rows.push(...page.map(rowOf));
  const { gate, baseline } = ranking;
  const reached = gate?.reached ?? 0;
  const caveats = [...(gate?.notRuledOut.length ? [describeDoubts(gate)] : []), ...caveatsOf(ranking)];
  const blocks = [
    reached > 0
      ? `### Trisage: ${count(reached, baseline ? 'new finding' : 'finding')} in ${gate?.failOn}${gate?.failOn === 'ACT' ? '' : ' or above'}`
      : '### Trisage',
    [describeBands(ranking, rows.length), ...describeRest(ranking)].join(' '),
    ...caveats.map((caveat) => `> ${literal(caveat)}`),
    rows.length > 0 &&
      ['| Band | Finding | Where | Why | Fix |', '|---|---|---|---|---|', ...rows].join('\n'),
  ];
  await print(`${blocks.filter(Boolean).join('\n\n')}\n`);
}

function rowOf(finding: RankedFinding): string {
  const { band, score, asset, location, line, files: [file] = [], headline } = finding;
  const place = file ? `${file}${line ? `:${line}` : ''}` : `${asset} ${finding.package ? '' : location}`;
  const cells = [subjectOf(finding), place, headline, fixOf(finding)].map((text) =>
    literal(shortened(text, LONGEST_CELL)),
  );
  return `| **${band}** ${score} | ${cells.join(' | ')} |`;
}

/** Only a code span keeps a report's text from making links, images, mentions and bots' commands. */
function literal(text: string): string {
  return `\`${oneLine(text).replaceAll('`', "'").replaceAll('|', '¦') || ' '}\``;
}
