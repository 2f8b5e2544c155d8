import { NO_KEY_HEADERS, tiersInMarkdown } from '@trisage/intel/access';
import { catalogGauges, type CatalogServices, DATA_NOTICE } from '@trisage/server/catalog';
import { type RunningServer, startServer } from '@trisage/server/http';
import { packageFile, type Platform } from '@trisage/server/platform';
import { ErrorBody, toErrorBody } from './error-body';
import { IntelApiModule } from './intel-api.module';

export function startIntelApi(platform: Platform, catalog: CatalogServices): Promise<RunningServer> {
  return startServer({
    name: 'intel-api',
    rootModule: IntelApiModule,
    platform,
    services: Object.values(catalog),
    host: platform.settings.host,
    port: platform.settings.intelPort,
    portSetting: 'TRISAGE_INTEL_PORT',
    pages: packageFile('dist', 'web', 'portal'),
    linkedPages: ['/tiers'],
    gauges: catalogGauges(catalog),
    toErrorBody,
    unroutedHeaders: NO_KEY_HEADERS,
    api: {
      title: 'Trisage intel-api',
      description: `Scored vulnerability intelligence for your tools.\n\n${tiersInMarkdown()}\n\n${DATA_NOTICE}`,
      errorBody: ErrorBody,
      bearer: 'A key from `trisage keys issue`. It starts with cvk_.',
    },
  });
}
