import { rank, type RankInput, readRankInput } from '@trisage/local/ranking';
import { type FormatId, formats } from '@trisage/scanner-parsers';
import { Clock, Settings } from '@trisage/server/platform';
import { type Band, BANDS, reaches } from '@trisage/tris-scoring';
import { type Command, Option } from 'commander';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { oneOf, positiveInteger } from '../arguments';
import { addContextFlags, contextFromFlags } from '../context-flags';
import { EXIT } from '../exit-codes';
import { describeFileError } from '../file-errors';
import { printRankingCsv, printRankingJson } from '../output/ranking-data';
import { printRankingTable } from '../output/ranking-table';
import { tell } from '../output/terminal';
import { withIntel } from '../with-intel';

interface RankFlags {
  json?: boolean;
  csv?: boolean;
  failOn?: Band;
  allowStale?: boolean;
  limit?: number;
  informational?: boolean;
  format?: FormatId;
  asset?: string;
}

export function addRank(program: Command): void {
  const command = program
    .command('rank')
    .description('rank reports, or plain lists of CVE ids, and store nothing')
    .argument('<file...>', 'reports or lists; - reads standard input')
    .addOption(new Option('--json', 'print JSON').conflicts('csv'))
    .option('--csv', 'print CSV')
    .option('--fail-on <band>', 'exit with 1 if a finding reaches this band', oneOf(BANDS))
    .option('--allow-stale', 'let --fail-on judge even with empty or stale intelligence')
    .option('--limit <n>', 'print only the first n findings', positiveInteger)
    .option('--informational', 'include informational findings that have no CVE')
    .option('--format <format>', 'skip detection', oneOf(formats.map(({ id }) => id)))
    .option('--asset <name>', 'name the image, site or project, or what a list belongs to')
    .action(runRank);
  addContextFlags(command);
}

async function runRank(paths: string[], flags: RankFlags): Promise<void> {
  const settings = new Settings(process.env);
  const context = contextFromFlags(flags);
  if (paths.filter((path) => path === '-').length > 1)
    throw new Error('Standard input can be read only once.');
  const inputs: RankInput[] = [];
  for (const path of paths) inputs.push(await readInput(path, flags.format));

  await withIntel(settings, async (intel) => {
    const now = new Clock().now();
    const { asset, informational } = flags;
    const ranking = await rank(inputs, intel, { now, context, asset, informational });
    if (flags.json) await printRankingJson(ranking, flags.limit);
    else if (flags.csv) await printRankingCsv(ranking, flags.limit);
    else await printRankingTable(ranking, now, flags.limit);

    for (const { filename, warnings } of ranking.reports)
      for (const warning of warnings) tell(`${filename}: ${warning}`);
    if (ranking.intel.warning) tell(ranking.intel.warning);

    const { failOn } = flags;
    if (!failOn) return;
    if (ranking.intel.stale && !flags.allowStale) {
      throw new Error(
        '--fail-on cannot be trusted with empty or stale intelligence. Sync, or add --allow-stale.',
      );
    }
    if (BANDS.some((band) => ranking.bands[band] > 0 && reaches(band, failOn)))
      process.exitCode = EXIT.findingReachedBand;
  });
}

function readInput(path: string, format: FormatId | undefined): Promise<RankInput> {
  const [name, bytes] =
    path === '-' ? ['standard input', process.stdin] : [basename(path), createReadStream(path)];
  return readRankInput(name, bytes, format).catch((error: unknown) => {
    throw new Error(`${path === '-' ? name : path}: ${describeFileError(error)}`);
  });
}
