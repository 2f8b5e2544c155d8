import { groupBy } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { writeIntelFile } from '@trisage/local/ranking';
import { withPlatform } from '@trisage/server/bootstrap';
import {
  type CatalogCounts,
  catalogServices,
  ecosystemsNamed,
  FEED_NAMES,
  type SyncReport,
} from '@trisage/server/catalog';
import { messageOf } from '@trisage/server/platform';
import { type Command, Option } from 'commander';
import { day } from '../arguments';
import { EXIT } from '../exit-codes';
import { progressLine } from '../output/progress';
import { count, oneLine, print, tell } from '../output/terminal';

const MOST_SKIPPED_SHOWN = 100;

interface SyncFlags {
  from?: string;
  quick?: boolean;
  asOf?: Day;
  allowShrink?: boolean;
  ecosystems?: string[];
  json?: boolean;
}

export function addSync(program: Command): void {
  program
    .command('sync')
    .description('update the catalog from the publishers, or from files')
    .option('--from <path>', 'a feed file, a folder of them, or a bundle')
    .addOption(
      new Option(
        '--quick',
        'fetch only what a gate needs: no CVE records and nothing about actors',
      ).conflicts('from'),
    )
    .option(
      '--as-of <day>',
      'sync as if it were this day, leaving out later EPSS files and entries of exploited CVEs',
      day,
    )
    .option('--allow-shrink', 'take a feed even if it is much smaller than the last')
    .option(
      '--ecosystems <names>',
      "from now on, also fetch OSV's advisories for these, such as npm,Debian",
      (names) => ecosystemsNamed(names.split(','), '--ecosystems'),
    )
    .option('--json', 'print the result as JSON')
    .action(runSync);
}

function runSync({ from, quick, json, ...options }: SyncFlags): Promise<void> {
  return withPlatform(async (platform) => {
    const { sync, catalog } = catalogServices(platform);
    const progress = progressLine();
    const job: 'quick' | 'daily' = quick ? 'quick' : 'daily';
    const source = from === undefined ? { job } : { job: 'files' as const, from };
    const report = await sync
      .run({ ...source, ...options, signal: platform.stopping, onProgress: progress.show })
      .finally(progress.clear);
    await writeIntelFile(platform, new OverlaidCatalog(platform.database, platform.clock)).catch(
      (error: unknown) => {
        platform.stopping.throwIfAborted();
        tell(
          `\`trisage rank\` will start more slowly, because its index could not be written: ${messageOf(error)}`,
        );
      },
    );

    const [counts, intel] = [await catalog.counts(), await catalog.freshness()];
    await print(
      json ? `${JSON.stringify({ ...report, catalog: counts, intel })}\n` : describe(report, counts),
    );
    if (intel.stale && !intel.empty) {
      tell(
        `This intelligence counts as stale. KEV: ${intel.kevDate ?? 'none'}; EPSS: ${intel.epssDate ?? 'none'}.`,
      );
    }
    for (const error of report.errors) tell(`Failed: ${error}`);
    if (report.errors.length > 0) {
      tell('What failed was left as it was.');
      process.exitCode = EXIT.error;
    }
  });
}

function describe(
  { day, changed, feeds, skipped }: SyncReport,
  { cves, rejected, kev, bands }: CatalogCounts,
): string {
  const lines: string[] = [];
  for (const [reason, files] of groupBy(skipped.slice(0, MOST_SKIPPED_SHOWN), (file) => file.reason)) {
    lines.push(`Skipped, as ${reason}:`, ...files.map(({ file }) => `  ${oneLine(file)}`));
  }
  if (skipped.length > MOST_SKIPPED_SHOWN) lines.push(`  and ${skipped.length - MOST_SKIPPED_SHOWN} more`);
  const width = Math.max(12, ...feeds.map(({ feed }) => FEED_NAMES[feed].length + 1));
  for (const { feed, recordsRead, oddRecords, oddRecordReasons, errors } of feeds) {
    const parts = [
      recordsRead > 0 && `${count(recordsRead, 'record')} read`,
      oddRecords > 0 && `${count(oddRecords, 'invalid record')} skipped`,
      errors.length > 0 && count(errors.length, 'failure'),
    ].filter(Boolean);
    lines.push(`${FEED_NAMES[feed].padEnd(width)}${parts.join(', ') || 'nothing new'}`);
    lines.push(...oddRecordReasons.map((reason) => `  ${oneLine(reason)}`));
  }
  const holdings = `${count(cves, 'CVE')} (${rejected.toLocaleString('en')} rejected), ${kev.toLocaleString('en')} in KEV, ${bands.ACT.toLocaleString('en')} in ACT`;
  lines.push(
    `${count(changed, 'CVE')} changed. ${day ? `As of ${day} the catalog holds ${holdings}.` : 'The catalog is empty.'}`,
  );
  return `${lines.join('\n')}\n`;
}
