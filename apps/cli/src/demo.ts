import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { OverlaidCatalog } from '@trisage/local/overlay';
import type { CatalogServices } from '@trisage/server/catalog';
import { type Env, packageFile, type Platform } from '@trisage/server/platform';

const KEPT_SETTINGS = ['TRISAGE_HOST', 'TRISAGE_LOCAL_PORT', 'TRISAGE_INTEL_PORT', 'TRISAGE_LOG_LEVEL'];

/** Leaves out the user's database and feeds, so that sample data can never reach real data. */
export function demoEnvironment(env: Env, directory: string): Env {
  const kept = Object.entries(env).filter(([name]) => KEPT_SETTINGS.includes(name));
  return { ...Object.fromEntries(kept), TRISAGE_DATA_DIR: directory, TRISAGE_OFFLINE: '1' };
}

/** Loads the examples as a user's own feeds and reports would be. Returns an API key. */
export async function fillDemo(platform: Platform, { sync }: CatalogServices): Promise<string> {
  const { errors } = await sync.run({ job: 'files', from: packageFile('examples', 'feeds') });
  if (errors.length > 0) throw new Error(errors.join('\n'));

  const { withFileImporter } = await import('@trisage/local/imports');
  const reports = packageFile('examples', 'reports');
  await withFileImporter(
    platform,
    new OverlaidCatalog(platform.database, platform.clock),
    async (importFile) => {
      for (const name of (await readdir(reports)).sort()) await importFile(join(reports, name));
    },
  );

  const { ApiKeys } = await import('@trisage/intel/access');
  return new ApiKeys(platform.database, platform.clock).issue({
    email: 'demo@example.com',
    tier: 'enterprise',
  });
}

export function demoGuide(urls: { 'local-app'?: string; 'intel-api'?: string }, key: string): string {
  const lines = [
    '\nThis is sample data, and it is thrown away when you press Ctrl-C. Try:',
    urls['local-app'] && `  ${urls['local-app']} in a browser`,
    urls['local-app'] && `  curl '${urls['local-app']}/api/findings?limit=3'`,
    urls['intel-api'] &&
      `  curl -H 'Authorization: Bearer ${key}' ${urls['intel-api']}/v1/cve/CVE-2021-44228`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
