import { Module, type Type } from '@nestjs/common';
import { NO_KEY_HEADERS, tiersInMarkdown } from '@trisage/intel/access';
import type { StartServer } from '@trisage/server/bootstrap';
import { catalogGauges, DATA_NOTICE } from '@trisage/server/catalog';
import { startServer } from '@trisage/server/http';
import { packageFile } from '@trisage/server/platform';
import { ErrorBody, toErrorBody } from './error-body';
import { requireMetricsToken } from './metrics-token';

/** intel-api with these features. The application names them all, and a test only those that it needs. */
export function intelServer(features: Type[]): StartServer {
  @Module({ imports: features })
  class IntelApiModule {}

  return async (platform, catalog) => {
    const { metricsToken } = platform.settings;
    const server = await startServer({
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
      checkRequest: metricsToken ? requireMetricsToken(metricsToken) : undefined,
      unroutedHeaders: NO_KEY_HEADERS,
      api: {
        title: 'Trisage intel-api',
        description: `Scored vulnerability intelligence for your tools.\n\n${tiersInMarkdown()}\n\n${DATA_NOTICE}`,
        errorBody: ErrorBody,
        bearer: 'A key from `trisage keys issue`. It starts with cvk_.',
      },
    });
    return { ...server, site: 'account portal' };
  };
}
