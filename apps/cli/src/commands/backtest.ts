import { readHistory } from '@trisage/backtest';
import type { Day } from '@trisage/cve-model';
import { listFeedFiles } from '@trisage/feeds';
import {
  type Backtest,
  backtest,
  type Comparison,
  type Estimate,
  type RankingName,
  type RankingResult,
} from '@trisage/tris-scoring';
import type { Command } from 'commander';
import { day } from '../arguments';
import { type Column, Table } from '../output/table';
import { count, print, tell } from '../output/terminal';
import { wrap } from '../output/text';

const MOST_SKIPPED_SHOWN = 10;
const TEXT_WIDTH = 80;
const RANKING_NAMES: Record<RankingName, string> = {
  tris: 'TRIS',
  epss: 'EPSS alone',
  newest: 'Newest first',
  cvss: 'CVSS alone',
};

interface BacktestFlags {
  asOf: Day;
  from: string;
  json?: boolean;
}

export function addBacktest(program: Command): void {
  program
    .command('backtest')
    .description("test TRIS on a past day against the next year's KEV additions")
    .requiredOption('--as-of <day>', 'score with only what was known on this day', day)
    .requiredOption('--from <path>', "a folder with that day's EPSS file and a later KEV file")
    .option('--json', 'print the result as JSON')
    .action(runBacktest);
}

async function runBacktest({ asOf, from, json }: BacktestFlags): Promise<void> {
  let skipped = 0;
  const history = await readHistory(await listFeedFiles(from), asOf, (reason) => {
    if (++skipped <= MOST_SKIPPED_SHOWN) tell(`Skipped: ${reason}`);
  });
  if (skipped > MOST_SKIPPED_SHOWN) tell(`Skipped ${skipped - MOST_SKIPPED_SHOWN} more.`);
  const result = backtest(history, asOf);
  await print(json ? `${JSON.stringify(result)}\n` : describe(result));
}

function describe(result: Backtest): string {
  const { headline, bootstrap } = result;
  if (headline.laterInKev === 0) return paragraph(...setting(result), 'So there is nothing to count.');
  return [
    paragraph(...setting(result)),
    table(headline),
    paragraph(
      `In brackets: 95% intervals from ${count(bootstrap.rounds, 'resampling')} of those CVEs.`,
      'A tie at the cut counts in proportion.',
    ),
    paragraph(...signalsUsed(result)),
    ...recordSection(result),
  ].join('\n');
}

function setting({ asOf, trisVersion, epss, outcomes, headline }: Backtest): string[] {
  const { complete, until, kevDay, additions, notInEpss } = outcomes;
  const model = epss.modelVersion ? `model ${epss.modelVersion}` : 'model not stated';
  return [
    `TRIS ${trisVersion} as of ${asOf}, on the EPSS file of ${epss.day} (${model}):`,
    `${count(headline.cves, 'CVE')}, leaving out ${epss.alreadyInKev.toLocaleString('en')} already in KEV.`,
    ...(complete ? [] : [`The year is incomplete: it runs to ${until}, but the KEV file ends on ${kevDay}.`]),
    `By ${complete ? until : kevDay}, KEV added ${headline.laterInKev} of them,`,
    `and ${notInEpss} that the EPSS file does not have (${additions} in all).`,
  ];
}

function signalsUsed({ epss, latestExploit, exploitedLists, leftOut }: Backtest): string[] {
  const used = [
    'EPSS',
    "the id's year",
    epss.earlierDay && `the rise in EPSS since ${epss.earlierDay}`,
    latestExploit && `Exploit-DB entries (the latest of ${latestExploit})`,
    ...exploitedLists.map(
      ({ source, cves }) => `${count(cves, 'CVE')} that ${source} reported as exploited by then`,
    ),
  ].filter(Boolean);
  return [
    `TRIS used no CVE record, only: ${used.join(', ')}.`,
    ...(exploitedLists.length > 0
      ? ['A list can date an entry by evidence that it found later, which flatters TRIS.']
      : []),
    `Left out as undated: ${leftOut.join(', ')}.`,
  ];
}

function recordSection({ asOf, withRecords }: Backtest): string[] {
  if (!withRecords) {
    return [paragraph(`CVSS is not compared: none of those CVEs has a rated record published by ${asOf}.`)];
  }
  return [
    paragraph(
      `Beside CVSS, with hindsight: the ${count(withRecords.cves, 'CVE')} with a rated record published by then,`,
      `of which KEV added ${withRecords.laterInKev}. TRIS also uses their CVSS score and day of publication.`,
      'Having a record in these files can hint at the answer, and its score may have been revised since,',
      'so do not compare this table with the one above.',
    ),
    table(withRecords),
  ];
}

function table({ efforts, rankings }: Comparison): string {
  const columns: Column<RankingResult>[] = [
    { heading: 'Caught by', cell: ({ name }) => RANKING_NAMES[name] },
    ...efforts.map(({ share }, at) => ({
      heading: `Top ${Math.round(share * 100)}%`,
      cell: ({ caught }: RankingResult) => interval(caught[at], tally),
    })),
    { heading: 'Sum', cell: ({ sum }) => tally(sum.value) },
    {
      heading: 'Times EPSS',
      cell: ({ name, timesEpss }) => (name === 'epss' ? '' : interval(timesEpss, (n) => n.toFixed(2))),
    },
  ];
  const layout = new Table(columns, rankings, null);
  const byChance = efforts.map(({ byChance }) => tally(byChance)).join(', ');
  return `${layout.heading()}${rankings.map((row) => layout.row(row)).join('')}A random order: ${byChance}\n`;
}

function interval(estimate: Estimate | null | undefined, shown: (value: number) => string): string {
  return estimate ? `${shown(estimate.value)} (${shown(estimate.low)}-${shown(estimate.high)})` : '-';
}

function tally(value: number): string {
  return String(Number(value.toFixed(1)));
}

function paragraph(...sentences: string[]): string {
  return `${wrap(sentences.join(' '), TEXT_WIDTH).join('\n')}\n`;
}
