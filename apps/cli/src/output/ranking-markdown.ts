import type { Gate, RankedFinding, Ranking } from '@trisage/local/ranking';
import { verdictOf } from './gate-verdict';
import { upTo } from './ranking-data';
import { fixOf, subjectOf } from './ranking-layout';
import { caveatsOf, describeBands, describeDoubts, describeRest } from './ranking-notes';
import type { Presentation } from './ranking-table';
import { count, oneLine, print } from './terminal';
import { shortened } from './text';

/** These fit in a comment on GitHub, which may have 65,536 characters. */
const ROWS_IN_A_COMMENT = 50;
const LONGEST_CELL = 120;
const MOST_NOTES = 20;
const LONGEST_NOTE = 600;

export async function printRankingMarkdown(
  ranking: Ranking,
  { limit = ROWS_IN_A_COMMENT, allowStale }: Presentation & { allowStale?: boolean },
): Promise<void> {
  const rows: string[] = [];
  for await (const page of upTo(limit, ranking.pages({ newOnly: true }))) rows.push(...page.map(rowOf));
  const { gate, usedIgnores } = ranking;
  const notes = [
    ...(gate?.notRuledOut.length ? [describeDoubts(gate)] : []),
    ...caveatsOf(ranking),
    // The pull request may have added these itself.
    ...usedIgnores.map(
      ({ id, expires, reason }) => `The ignore file lets ${id} through until ${expires}: ${reason}`,
    ),
  ];
  const blocks = [
    ['### Trisage', gate && headingOf(gate, ranking, allowStale)].filter(Boolean).join(': '),
    [describeBands(ranking, rows.length), ...describeRest(ranking)].join(' '),
    ...notes.slice(0, MOST_NOTES).map((note) => `> ${literal(shortened(note, LONGEST_NOTE))}`),
    notes.length > MOST_NOTES && `> And ${count(notes.length - MOST_NOTES, 'more note')}.`,
    rows.length > 0 &&
      ['| Band | Finding | Where | Why | Fix |', '|---|---|---|---|---|', ...rows].join('\n'),
  ];
  await print(`${blocks.filter(Boolean).join('\n\n')}\n`);
}

function headingOf(gate: Gate, ranking: Ranking, allowStale?: boolean): string {
  const { failOn, reached } = gate;
  const { hasFailed, refusal } = verdictOf(gate, ranking, allowStale);
  const noun = ranking.baseline ? 'new finding' : 'finding';
  const band = failOn === 'ACT' ? failOn : `${failOn} or above`;
  if (reached > 0) return `${count(reached, noun)} in ${band}`;
  if (refusal) return 'the gate could not decide';
  return hasFailed ? `a ${noun} may be in ${band}` : `no ${noun} is in ${band}`;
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
