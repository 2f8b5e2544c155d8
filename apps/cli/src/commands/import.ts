import { readdir, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import type { FileImportOptions, ImportFile, ImportResult } from '@trisage/local/imports';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { ServerRefusal } from '@trisage/local/ranking';
import { formats } from '@trisage/scanner-parsers';
import { withPlatform } from '@trisage/server/bootstrap';
import { Refusal } from '@trisage/server/platform';
import type { Command } from 'commander';
import { oneOf, webUrl } from '../arguments';
import { EXIT } from '../exit-codes';
import { describeFileError } from '../file-errors';
import { progressLine } from '../output/progress';
import { count, oneLine, print, tell } from '../output/terminal';
import { remoteServer, uploaderTo } from '../remote-server';

/** An import that is over sooner prints no progress. */
const QUIET_MS = 3_000;
const FILE_REFUSALS = [400, 413];

export function addImport(program: Command): void {
  program
    .command('import')
    .description('store reports or inventories, of any size')
    .argument('<path...>', 'files, or folders of them')
    .option('--format <format>', 'skip detection', oneOf(formats.map(({ id }) => id)))
    .option('--mapping <name>', 'read CSV files with this saved mapping')
    .option('--asset <name>', 'name the image, site or project')
    .option('--scope <scope>', 'a report closes only findings of its own scope')
    .option('--no-close-missing', 'leave open what a report no longer shows')
    .option('--complete', 'say that no report is a page, a search or a narrower scan')
    .option('--confirm', 'make closures that would otherwise be held')
    .option('--approved-vendor', 'mark the reports as scans by a PCI Approved Scanning Vendor')
    .option('--keep-tags', "add an inventory's tags to those that its assets have")
    .option('--match', "also match the packages in a scanner's report with advisories")
    .option('--server <url>', 'upload to this local-app', webUrl)
    .option('--dry-run', 'say what each file would do, and store nothing')
    .option('--json', 'print the results as JSON')
    .action(runImport);
}

async function runImport(
  paths: string[],
  { json, server, ...options }: FileImportOptions & { json?: boolean; server?: string },
): Promise<void> {
  const files = (await Promise.all(paths.map(filesAt))).flat();
  const imports: ImportResult[] = [];
  const failures: { file: string; error: string }[] = [];

  const importAll = async (importFile: ImportFile): Promise<void> => {
    for (const file of files) {
      try {
        const progress = progressLine(QUIET_MS);
        const result = await importFile(file, {
          ...options,
          onProgress: ({ task, done, total }) =>
            progress.show(`${task}: ${done.toLocaleString('en')} of ${count(total, 'asset')}`),
        }).finally(() => progress.clear());
        if (json) imports.push(result);
        else await print(`${oneLine(file)}: ${describe(result)}\n`);
        for (const warning of result.warnings) tell(`${file}: ${warning}`);
      } catch (error) {
        // One bad file spares the others, but a failing database or server does not.
        const isBadFile =
          error instanceof Refusal ||
          (error instanceof ServerRefusal && FILE_REFUSALS.includes(error.status)) ||
          (error as NodeJS.ErrnoException).syscall === 'open';
        if (!isBadFile) throw error;
        const reason = error instanceof ServerRefusal ? error.reason : describeFileError(error);
        const cause = reason.replace(`${basename(file)}: `, '');
        failures.push({ file, error: cause });
        tell(`${file}: not imported: ${cause}`);
      }
    }
  };
  await (server ? importAll(uploaderTo(remoteServer(server))) : withLocalImporter(importAll));
  if (json) await print(`${JSON.stringify({ imports, failures })}\n`);
  if (failures.length > 0) process.exitCode = EXIT.error;
}

async function withLocalImporter(use: (importFile: ImportFile) => Promise<void>): Promise<void> {
  const { withFileImporter } = await import('@trisage/local/imports');
  await withPlatform((platform) =>
    withFileImporter(platform, new OverlaidCatalog(platform.database, platform.clock), (importFile) =>
      use((file, options) => {
        platform.stopping.throwIfAborted();
        return importFile(file, options);
      }),
    ),
  );
}

/** A folder's files in name order, without hidden ones. */
async function filesAt(path: string): Promise<string[]> {
  const found = await stat(path).catch((error: unknown) => {
    throw new Error(`${path}: ${describeFileError(error)}`);
  });
  if (found.isFile()) return [path];
  if (!found.isDirectory())
    throw new Error(`${path}: it is a pipe or a device; save the report to a file first`);
  const names = (await readdir(path, { recursive: true })).filter(
    (name) => !name.split(sep).some((part) => part.startsWith('.')),
  );
  const files: string[] = [];
  for (const file of names.sort().map((name) => join(path, name))) {
    if ((await stat(file).catch(() => null))?.isFile()) files.push(file);
  }
  if (files.length === 0) throw new Error(`${path}: the folder has no files`);
  return files;
}

function describe(result: ImportResult): string {
  const { format, assets, totalFindings, importId, dryRun, inventory, informational } = result;
  const ending = dryRun ? ' (dry run)' : importId === null ? '' : ` (import ${importId})`;
  if (inventory)
    return `an inventory of ${count(assets, 'asset')}: ${inventory.created} new, ${inventory.updated} changed${ending}`;
  const effects = (['new', 'unchanged', 'fixed', 'reopened'] as const).map(
    (effect) =>
      `${result[effect]} ${effect}${informational?.[effect] ? ` (${informational[effect]} informational)` : ''}`,
  );
  const listed = result.components > 0 ? `${count(result.components, 'component')}, ` : '';
  return `${format}${result.mapping ? ` (${oneLine(result.mapping)})` : ''}, ${listed}${count(totalFindings, 'finding')} on ${count(assets, 'asset')}: ${effects.join(', ')}${ending}`;
}
