import { Controller, Get, Header } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

export interface GaugeSource {
  name: string;
  help: string;
  label: string;
  /** By the label's value. What is unknown is left out. */
  read(): Promise<Record<string, number>>;
}

/** One server's figures for Prometheus. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly requests = new Histogram({
    name: 'trisage_http_request_duration_seconds',
    help: 'Requests, by the route that they matched.',
    labelNames: ['route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 5, 30],
    registers: [this.registry],
  });
  private isWatchingProcess = false;

  constructor(server: string, gauges: readonly GaugeSource[]) {
    this.registry.setDefaultLabels({ server });
    for (const { name, help, label, read } of gauges) {
      new Gauge({
        name,
        help,
        labelNames: [label],
        registers: [this.registry],
        async collect() {
          // The rest is wanted most while the database is away.
          const values = await read().catch(() => ({}));
          this.reset();
          for (const [key, value] of Object.entries(values)) this.set({ [label]: key }, value);
        },
      });
    }
  }

  count({ method, routeOptions }: FastifyRequest, reply: FastifyReply): void {
    // Never the path itself, of which a client could make up any number.
    const route = routeOptions.url ? `${method} ${routeOptions.url}` : 'other';
    this.requests.observe({ route, status: reply.statusCode }, reply.elapsedTime / 1000);
  }

  text(): Promise<string> {
    // Watching the event loop wakes it a hundred times a second, so that waits until someone asks.
    if (!this.isWatchingProcess) collectDefaultMetrics({ register: this.registry });
    this.isWatchingProcess = true;
    return this.registry.metrics();
  }
}

@ApiTags('System')
@Controller()
export class PrometheusController {
  constructor(private readonly metrics: Metrics) {}

  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @ApiOperation({ summary: "Gives this replica's figures for Prometheus" })
  @ApiResponse({
    status: 200,
    description: 'Success.',
    content: { 'text/plain': { schema: { type: 'string' } } },
  })
  @ApiResponse({ status: 401, description: 'This server is set to need a token for them.' })
  show(): Promise<string> {
    return this.metrics.text();
  }
}
