import { Deployment, describeAccess } from '@trisage/local/identity';
import { catalogGauges, type CatalogServices, DATA_NOTICE } from '@trisage/server/catalog';
import { type RunningServer, startServer } from '@trisage/server/http';
import { packageFile, type Platform } from '@trisage/server/platform';
import { ErrorBody, toErrorBody } from './error-body';
import { LocalAppModule } from './local-app.module';

export async function startLocalApp(platform: Platform, catalog: CatalogServices): Promise<RunningServer> {
  const { host, localPort } = platform.settings;
  const deployment = await Deployment.open(platform);
  if (deployment.host !== host)
    platform.log.warn(
      `In local mode local-app has no sign-in, so it listens on ${deployment.host}, not on ${host}`,
    );
  return startServer({
    name: 'local-app',
    rootModule: LocalAppModule,
    platform,
    services: [...Object.values(catalog), deployment],
    host: deployment.host,
    port: localPort,
    portSetting: 'TRISAGE_LOCAL_PORT',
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
}
