import { type Day, parseCveId } from '@trisage/cve-model';
import { catalogServices } from '@trisage/server/catalog';
import { type Command, InvalidArgumentError } from 'commander';
import { day, webUrl } from '../arguments';
import { print } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';

interface SetOptions {
  title: string;
  url: string;
  published?: Day;
}

export function addCoverage(program: Command): void {
  const coverage = program.command('coverage').description("link an article from a CVE's record");
  coverage
    .command('set')
    .description("set or replace a CVE's coverage")
    .argument('<cve>', 'its id', cveId)
    .requiredOption('--title <text>', "the article's title", title)
    .requiredOption('--url <url>', "the article's address", webUrl)
    .option('--published <day>', 'YYYY-MM-DD (default: today)', day)
    .action(setCoverage);
  coverage
    .command('remove')
    .description("remove a CVE's coverage")
    .argument('<cve>', 'its id', cveId)
    .action(removeCoverage);
}

async function setCoverage(id: string, { title, url, published }: SetOptions): Promise<void> {
  await withPlatform((platform) =>
    catalogServices(platform).coverage.set(id, {
      title,
      url,
      published: published ?? platform.clock.today(),
    }),
  );
  await print(`The coverage of ${id} is set.\n`);
}

async function removeCoverage(id: string): Promise<void> {
  await withPlatform((platform) => catalogServices(platform).coverage.remove(id));
  await print(`The coverage of ${id} is removed.\n`);
}

function cveId(text: string): string {
  const id = parseCveId(text);
  if (!id) throw new InvalidArgumentError('Give a CVE id such as CVE-2021-44228.');
  return id;
}

function title(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give a title.');
  return text.trim();
}
