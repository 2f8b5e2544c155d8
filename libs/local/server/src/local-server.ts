import { Module, type Type } from '@nestjs/common';
import { Deployment, describeAccess, IdentityModule } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import type { StartServer } from '@trisage/server/bootstrap';
import { catalogGauges, DATA_NOTICE } from '@trisage/server/catalog';
import { startServer } from '@trisage/server/http';
import { packageFile } from '@trisage/server/platform';
import { ErrorBody, toErrorBody } from './error-body';

/** local-app with these features. The application names them all, and a test only those that it needs. */
export function localServer(features: Type[]): StartServer {
  @Module({ imports: [IdentityModule, ...features] })
  class LocalAppModule {}

  return async (platform, catalog) => {
    const { host, localPort } = platform.settings;
    const deployment = await Deployment.open(platform);
    if (deployment.host !== host)
      platform.log.warn(
        `In local mode local-app has no sign-in, so it listens on ${deployment.host}, not on ${host}`,
      );
    const server = await startServer({
      name: 'local-app',
      rootModule: LocalAppModule,
      platform,
      services: [
        ...Object.values(catalog),
        new OverlaidCatalog(platform.database, platform.clock),
        deployment,
      ],
      host: deployment.host,
      port: localPort,
      portSetting: 'TRISAGE_LOCAL_PORT',
      // DefectDojo's clients end every path with one.
      ignoreTrailingSlash: true,
      pages: packageFile('dist', 'web', 'console'),
      gauges: catalogGauges(catalog),
      toErrorBody,
      api: {
        title: 'Trisage local-app',
        description: `Your scanners' findings, ranked and explained.\n\n${DATA_NOTICE}`,
        errorBody: ErrorBody,
        amend: describeAccess,
      },
    });
    return { ...server, site: 'console' };
  };
}
