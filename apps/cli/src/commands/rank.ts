import { createReadStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  listsPackages,
  rank,
  type RankInput,
  type RankIntel,
  readRankInput,
  serverIntel,
} from '@trisage/local/ranking';
import { type FormatId, formats } from '@trisage/scanner-parsers';
import { Clock, Settings } from '@trisage/server/platform';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { type Command, Option } from 'commander';
import { oneOf, positiveInteger, webUrl } from '../arguments';
import { addContextFlags, contextFromFlags } from '../context-flags';
import { describeFileError } from '../file-errors';
import { IGNORE_FILE, readIgnores } from '../ignores';
import { printRankingCsv, printRankingJson } from '../output/ranking-data';
import { printRankingMarkdown } from '../output/ranking-markdown';
import { caveatsOf } from '../output/ranking-notes';
import { printRankingSarif } from '../output/ranking-sarif';
import { printRankingTable } from '../output/ranking-table';
import { tell } from '../output/terminal';
import { remoteServer } from '../remote-server';
import { readVexFiles } from '../vex-files';
import { withIntel } from '../with-intel';
import { enforceGate } from './rank-gate';

interface RankFlags {
  json?: boolean;
  csv?: boolean;
  sarif?: boolean;
  markdown?: boolean;
  baseline?: string[];
  newOnly?: boolean;
  ignoreFile?: string | false;
  failOn?: Band;
  allowStale?: boolean;
  limit?: number;
  informational?: boolean;
  format?: FormatId;
  asset?: string;
  byFix?: boolean;
  onlyFixable?: boolean;
  vex?: string[];
  server?: string;
  match?: boolean;
}

export function addRank(program: Command): void {
  const command = program
    .command('rank')
    .description('rank reports, SBOMs or plain lists of CVE ids, and store nothing')
    .argument('<file...>', 'reports, SBOMs or lists; - reads standard input')
    .addOption(new Option('--json', 'print JSON').conflicts(['csv', 'sarif', 'markdown']))
    .addOption(new Option('--csv', 'print CSV').conflicts(['sarif', 'markdown']))
    .addOption(new Option('--sarif', 'print SARIF, for code scanning').conflicts(['markdown', 'byFix']))
    .addOption(new Option('--markdown', 'print Markdown, for a comment').conflicts('byFix'))
    .option('--baseline <file>', 'count only what this earlier report lacks; may be repeated', collect)
    .addOption(new Option('--new-only', 'with --server, count only what it lacks').conflicts('baseline'))
    .option('--ignore-file <file>', `leave out what this file lists, in place of ${IGNORE_FILE}`)
    .option('--no-ignore-file', `do not read ${IGNORE_FILE}`)
    .option('--by-fix', 'group the findings by the action that closes them')
    .option('--match', "also match the packages in a scanner's report with advisories")
    .option('--only-fixable', 'leave out findings that have no known fix')
    .option('--vex <file>', 'leave out what this OpenVEX document clears; may be repeated', collect)
    .option('--server <url>', "use this local-app's intelligence, asset context and decisions", webUrl)
    .option('--fail-on <band>', 'exit with 1 if a finding reaches this band', oneOf(BANDS))
    .option(
      '--allow-stale',
      'let --fail-on judge with empty or stale intelligence; an unknown critical CVE then fails',
    )
    .option('--limit <n>', 'print only the first n findings', positiveInteger)
    .option('--informational', 'include informational findings that have no CVE')
    .option('--format <format>', 'skip detection', oneOf(formats.map(({ id }) => id)))
    .option('--asset <name>', 'name the image, site or project, or what a list belongs to')
    .action(runRank);
  addContextFlags(command);
}

function collect(path: string, earlier: string[] = []): string[] {
  return [...earlier, path];
}

async function runRank(paths: string[], flags: RankFlags): Promise<void> {
  const context = contextFromFlags(flags);
  if (flags.newOnly && !flags.server)
    throw new Error('--new-only needs --server. To compare with an earlier report, use --baseline.');
  if ([...paths, ...(flags.baseline ?? [])].filter((path) => path === '-').length > 1)
    throw new Error('Standard input can be read only once.');
  const own = flags.baseline?.find((path) => paths.some((other) => resolve(other) === resolve(path)));
  if (own) throw new Error(`${own} is its own baseline, so nothing in it could be new.`);
  const inputs: RankInput[] = [];
  for (const path of paths) inputs.push(await readInput(path, flags.format));
  const earlier: RankInput[] = [];
  for (const path of flags.baseline ?? []) earlier.push(await readInput(path, flags.format));

  const list = inputs.find((input) => 'list' in input);
  if (flags.byFix && list) {
    throw new Error(
      `--by-fix needs scanners' reports. ${list.filename} is a list, which does not say what is installed.`,
    );
  }
  if (flags.newOnly && list)
    throw new Error(
      `--new-only needs scanners' reports. ${list.filename} is a list; compare it with --baseline.`,
    );
  const ignore = await readIgnores(flags.ignoreFile);
  const { statements: vex, places } = await readVexFiles(flags.vex ?? []);

  const run = async (intel: RankIntel): Promise<void> => {
    const now = new Clock().now();
    const { asset, informational, onlyFixable, failOn, match } = flags;
    const ranking = await rank(inputs, intel, {
      now,
      context,
      asset,
      informational,
      onlyFixable,
      vex,
      failOn,
      match,
      baseline: flags.newOnly ? 'server' : flags.baseline && earlier,
      ignore,
      withFiles: flags.sarif || flags.markdown,
    });
    if (flags.json) await printRankingJson(ranking, flags);
    else if (flags.csv) await printRankingCsv(ranking, flags);
    else if (flags.sarif) await printRankingSarif(ranking, flags);
    else if (flags.markdown) await printRankingMarkdown(ranking, flags);
    else await printRankingTable(ranking, now, flags);

    for (const { filename, warnings } of ranking.reports)
      for (const warning of warnings) tell(`${filename}: ${warning}`);
    for (const { statement, vulnerability, reason } of ranking.unmatchedVex) {
      tell(`${places[statement - 1]}, about ${vulnerability}, matched nothing. ${reason}`);
    }
    for (const caveat of caveatsOf(ranking)) tell(caveat);

    if (ranking.gate) enforceGate(ranking.gate, ranking, flags.allowStale);
  };
  const server = flags.server && remoteServer(flags.server);
  await (server
    ? run(serverIntel(server.baseUrl, server.token, server.proxies))
    : withIntel(new Settings(process.env), run, {
        needsAdvisories: [...inputs, ...earlier].some((input) => listsPackages(input, flags.match)),
      }));
}

function readInput(path: string, format: FormatId | undefined): Promise<RankInput> {
  const [name, bytes] =
    path === '-' ? ['standard input', process.stdin] : [basename(path), createReadStream(path)];
  return readRankInput(name, bytes, format).catch((error: unknown) => {
    throw new Error(`${path === '-' ? name : path}: ${describeFileError(error)}`);
  });
}
