import { isLoopback, refuseForeignRequests } from '@trisage/local/admin';
import { type CatalogServices, DATA_NOTICE } from '@trisage/server/catalog';
import { type RunningServer, startServer } from '@trisage/server/http';
import type { Platform } from '@trisage/server/platform';
import { ErrorBody, toErrorBody } from './error-body';
import { LocalAppModule } from './local-app.module';

export function startLocalApp(platform: Platform, catalog: CatalogServices): Promise<RunningServer> {
  const { host, localPort } = platform.settings;
  if (!isLoopback(host))
    platform.log.warn(`local-app has no sign-in, so it listens on 127.0.0.1, not on ${host}`);
  return startServer({
    name: 'local-app',
    rootModule: LocalAppModule,
    platform,
    services: Object.values(catalog),
    host: isLoopback(host) ? host : '127.0.0.1',
    port: localPort,
    portSetting: 'TRISAGE_LOCAL_PORT',
    checkRequest: refuseForeignRequests,
    toErrorBody,
    api: {
      title: 'Trisage local-app',
      description: `Your scanners' findings, ranked and explained.\n\n${DATA_NOTICE}`,
      errorBody: ErrorBody,
    },
  });
}
