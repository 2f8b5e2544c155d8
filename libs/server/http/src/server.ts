import 'reflect-metadata';
import { type ArgumentsHost, type DynamicModule, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { Clock, invalid, type Log, type Platform, Refusal } from '@trisage/server/platform';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { randomUUID } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { parseBodiesWithinLimits } from './body-parsers';
import { closerOf } from './closer';
import { HealthController } from './health.controller';
import { Limiter } from './limiter';
import { type GaugeSource, Metrics, PrometheusController } from './metrics';
import { type ApiDescription, serveOpenApi } from './openapi';
import { servePages } from './pages';
import { type Problem, toProblem } from './problem';
import { Readiness } from './readiness';
import { Routes } from './routes';
import { leaveUploadsUnparsed } from './upload';
import { validation } from './validation';

const BODY_LIMIT_BYTES = 10 * 1024 * 1024;
const HEADERS_TIMEOUT_MS = 60_000;
const USABLE_REQUEST_ID = /^[\w-]{8,64}$/;

export interface ServerOptions {
  name: string;
  rootModule: Type;
  platform: Platform;
  /** Ready-made objects that the modules can inject by their class. */
  services: readonly object[];
  host: string;
  port: number;
  /** Named in the error when the port is taken. */
  portSetting: string;
  api: ApiDescription;
  /** The folder of the built web pages to serve at `/`. */
  pages?: string;
  /** Pages that answers link to. They are served even to a client that does not ask for HTML. */
  linkedPages?: readonly string[];
  /** Lets a route's path end with a slash. */
  ignoreTrailingSlash?: boolean;
  /** What /metrics shows beside the requests and the process. */
  gauges?: readonly GaugeSource[];
  toErrorBody(problem: Problem): object;
  /** For a request too malformed to route, which no hook sees. */
  unroutedHeaders?: Record<string, number>;
  /** Runs before every request, and may throw a refusal. */
  checkRequest?(request: FastifyRequest): void;
}

export interface RunningServer {
  name: string;
  url: string;
  /** Stops listening, and lets the requests in progress finish. */
  close(): Promise<void>;
}

@Module({
  controllers: [HealthController, PrometheusController],
  providers: [Readiness, Limiter, Routes],
  exports: [Readiness, Limiter, Routes],
})
class ServerModule {}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const log = options.platform.log.child({ server: options.name });
  const refuse = (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const problem = toProblem(error, request.id);
    if (problem.status >= 500 && !(error instanceof Refusal))
      log.error({ err: error, requestId: request.id }, 'A request failed');
    if (problem.status === 401) void reply.header('www-authenticate', 'Bearer');
    if (problem.status === 413 && reply.raw.shouldKeepAlive) {
      // Fastify would hang up, and a client that is still sending would then never read the answer.
      void reply.header('connection', 'keep-alive');
      request.raw.resume();
    }
    if (problem.retryAfterSeconds) void reply.header('retry-after', problem.retryAfterSeconds);
    void reply.status(problem.status).header('x-request-id', request.id).send(options.toErrorBody(problem));
  };

  const { requestTimeoutMs: requestTimeout, trustedProxies } = options.platform.settings;
  const metrics = new Metrics(options.name, options.gauges ?? []);
  const adapter = new FastifyAdapter({
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    requestTimeout,
    http: {
      requestTimeout,
      headersTimeout: Math.min(requestTimeout, HEADERS_TIMEOUT_MS),
      connectionsCheckingInterval: 1_000,
    },
    routerOptions: { ignoreTrailingSlash: options.ignoreTrailingSlash },
    bodyLimit: BODY_LIMIT_BYTES,
    // These come before routing, so no hook runs for them.
    frameworkErrors: (error: unknown, request: FastifyRequest, reply: FastifyReply) => {
      refuse(error, request, reply.headers(options.unroutedHeaders ?? {}));
      logRequest(log, request, reply);
    },
    genReqId: ({ headers }: { headers: Record<string, unknown> }) => {
      const given = headers['x-request-id'];
      return typeof given === 'string' && USABLE_REQUEST_ID.test(given) ? given : randomUUID();
    },
  });
  addHooks(adapter.getInstance(), options, log, metrics);
  parseBodiesWithinLimits(adapter.getInstance());
  leaveUploadsUnparsed(adapter.getInstance());
  if (options.pages) servePages(adapter.getInstance(), options.pages, options.linkedPages);
  const app = await NestFactory.create<NestFastifyApplication>(
    rootOf({ ...options, services: [...options.services, metrics] }),
    adapter,
    {
      logger: false,
      bodyParser: false,
      abortOnError: false,
    },
  );
  app.useGlobalPipes(validation).useGlobalFilters({
    catch: (error: unknown, host: ArgumentsHost) =>
      refuse(error, host.switchToHttp().getRequest(), host.switchToHttp().getResponse()),
  });
  serveOpenApi(app, options.api);

  const close = closerOf(app);
  await app.listen(options.port, options.host).catch(async (error: NodeJS.ErrnoException) => {
    await close();
    throw explainListenError(error, options);
  });
  const { address, family, port } = app.getHttpServer().address() as AddressInfo;
  return { name: options.name, url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`, close };
}

function rootOf({ rootModule, platform, services }: ServerOptions): DynamicModule {
  const given = [platform, platform.settings, platform.database, platform.jobs, ...services];
  const providers = [
    ...given.map((useValue) => ({ provide: useValue.constructor, useValue })),
    // By name, since it may be of a subclass.
    { provide: Clock, useValue: platform.clock },
  ];
  return {
    module: rootModule,
    imports: [{ module: ServerModule, global: true, providers, exports: providers }],
  };
}

function addHooks(fastify: FastifyInstance, options: ServerOptions, log: Log, metrics: Metrics): void {
  fastify.addHook('onRequest', (request, reply, done) => {
    void reply.header('x-request-id', request.id).header('x-content-type-options', 'nosniff');
    if (options.platform.settings.sampleData) void reply.header('x-trisage-sample-data', '1');
    options.checkRequest?.(request);
    if (request.method !== 'GET') forgetTypeOfNoBody(request);
    done();
  });
  fastify.addHook('onSend', (_request, reply, payload, done) => {
    // Closing drops only the connections idle at that moment; one kept alive after it would hold it up.
    if (!fastify.server.listening) void reply.header('connection', 'close');
    done(null, payload);
  });
  fastify.addHook('onResponse', (request, reply, done) => {
    logRequest(log, request, reply);
    metrics.count(request, reply);
    done();
  });
}

/** Many clients label every request as JSON, and Fastify would refuse those that have nothing to send. */
function forgetTypeOfNoBody({ raw: { headers } }: FastifyRequest): void {
  if (!headers['transfer-encoding'] && !Number(headers['content-length'])) delete headers['content-type'];
}

function logRequest(log: Log, { id, method, url }: FastifyRequest, reply: FastifyReply): void {
  // The query is left out: clients put secrets there, whatever they are told.
  const path = url.includes('?') ? url.slice(0, url.indexOf('?')) : url;
  const level = path === '/health' || path === '/ready' ? 'debug' : 'info';
  log[level](
    { requestId: id, method, path, status: reply.statusCode, ms: Math.round(reply.elapsedTime) },
    'Request',
  );
}

function explainListenError(
  error: NodeJS.ErrnoException,
  { name, host, port, portSetting }: ServerOptions,
): Error {
  if (error.code === 'EADDRINUSE' || error.code === 'EACCES') {
    const why = error.code === 'EACCES' ? 'is not open to this user' : 'is in use';
    return invalid(portSetting, `${name} cannot start: port ${port} ${why}. Set ${portSetting} to another.`);
  }
  if (error.syscall === 'listen' || error.syscall === 'getaddrinfo') {
    return invalid('TRISAGE_HOST', `${name} cannot listen on ${host} (${error.code}). Check TRISAGE_HOST.`);
  }
  return error;
}
