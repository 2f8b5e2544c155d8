import { groupBy } from '@trisage/collections';
import { readProxySettings } from '@trisage/http-client';
import { migrate, type MigrateOptions, type MigrationResult, NAMINGS, TOOLS } from '@trisage/local/migrate';
import { withPlatform } from '@trisage/server/bootstrap';
import { type Command, InvalidArgumentError } from 'commander';
import { oneOf, webUrl } from '../arguments';
import { count, oneLine, print } from '../output/terminal';

const KEY = 'TRISAGE_MIGRATE_KEY';
const MOST_NAMED = 10;

type Flags = Pick<MigrateOptions, 'only' | 'namedBy' | 'scope' | 'dryRun'> & {
  asset?: Map<string, string>;
  json?: boolean;
};

export function addMigrate(program: Command): void {
  program
    .command('migrate')
    .description(`bring findings, decisions and notes over from another tool, whose API key is in ${KEY}`)
    .argument('<tool>', TOOLS.join(' or '), oneOf(TOOLS))
    .argument('<url>', "its API server's address", webUrl)
    .option('--only <name>', 'take only this product or project')
    .option('--named-by <what>', `how pipelines name their uploads: ${NAMINGS.join(', ')}`, oneOf(NAMINGS))
    .option('--scope <scope>', "the scope of reports that will come by Trisage's own routes")
    .option('--asset <scan=name>', "name a scan's image or project; may be repeated", withAsset)
    .option('--dry-run', 'say what it would do, and store nothing')
    .option('--json', 'print the result as JSON')
    .action(runMigrate);
}

function withAsset(text: string, earlier?: Map<string, string>): Map<string, string> {
  const [, scan, name] = /^(.+)=([^=]+)$/.exec(text) ?? [];
  if (!scan?.trim() || !name?.trim()) throw new InvalidArgumentError('Give it as "SCAN=NAME".');
  return new Map(earlier).set(scan.trim(), name.trim());
}

async function runMigrate(
  tool: MigrateOptions['tool'],
  url: string,
  { json, asset, ...flags }: Flags,
): Promise<void> {
  const key = process.env[KEY]?.trim();
  if (!key) throw new Error(`Set ${KEY} to the other tool's API key.`);
  const options = { ...flags, tool, url, key, assets: asset, proxies: readProxySettings(process.env) };
  const result = await withPlatform((platform) => migrate(platform, options));
  await print(`${json ? JSON.stringify(result) : linesOf(result).join('\n')}\n`);
}

function linesOf({ dryRun, scans, dismissed, accepted, notes, notCarried }: MigrationResult): string[] {
  const added = scans.reduce((sum, scan) => sum + scan.new, 0);
  const totals = [
    count(added, 'finding'),
    count(dismissed, 'dismissal'),
    count(accepted, 'acceptance'),
    count(notes, 'note'),
  ];
  return [
    ...scans.map(({ name, assets, isAssetAssumed, isManual, known, new: fresh }) => {
      const place = assets.length === 1 ? assets[0] : count(assets.length, 'asset');
      const doubt = isAssetAssumed
        ? ' (assumed; if the reports name an image or a repository, upload one first or pass --asset)'
        : '';
      return oneLine(
        `${name}: ${fresh} new, ${known} known, on ${place}${doubt}${isManual ? ', as entered by hand' : ''}`,
      );
    }),
    `${dryRun ? 'A real run would bring' : 'Brought'} over ${totals.join(', ')}.`,
    ...[...groupBy(notCarried, ({ why }) => why)].flatMap(([why, items]) => [
      `\nNot carried in full, because ${oneLine(why)}: ${items.length}`,
      ...items.slice(0, MOST_NAMED).map(({ what }) => `  ${oneLine(what)}`),
      ...(items.length > MOST_NAMED ? ['  and more, which --json lists'] : []),
    ]),
  ];
}
