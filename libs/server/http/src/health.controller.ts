import { Controller, Get, Res } from '@nestjs/common';
import { ApiPropertyOptional, ApiResponse, ApiTags } from '@nestjs/swagger';
import { Platform } from '@trisage/server/platform';
import type { FastifyReply } from 'fastify';
import { Describe } from './openapi';
import { Readiness } from './readiness';
import { Field } from './response-fields';

class Health {
  @Field({ oneOf: ['ok'] }) status!: 'ok';
  @Field('boolean') offline!: boolean;
  @Field('boolean', 'True under `trisage demo`.') sampleData!: boolean;
  @Field('time') timestamp!: string;
  @Field('integer') pid!: number;
  @Field('integer') uptimeSec!: number;
  @Field('time') startedAt!: string;
}

class Ready {
  @Field({ oneOf: ['ready', 'unavailable'] }) status!: 'ready' | 'unavailable';
  @Field({ oneOf: ['up', 'down'] }) database!: 'up' | 'down';
  @ApiPropertyOptional({
    type: String,
    enum: ['memory', 'redis', 'per_process_fallback'],
    description: 'Where limits are counted, on a server that has them.',
  })
  limits?: string;
  @ApiPropertyOptional({
    type: String,
    enum: ['full'],
    description: 'Present while the embedded database has no room to write.',
  })
  disk?: 'full';
}

@ApiTags('System')
@Controller()
export class HealthController {
  private readonly startedAt: Date;

  constructor(
    private readonly platform: Platform,
    private readonly readiness: Readiness,
  ) {
    this.startedAt = platform.clock.now();
  }

  @Get('health')
  @Describe('Says that the process is alive', Health)
  health(): Health {
    const { clock, settings } = this.platform;
    const now = clock.now();
    return {
      status: 'ok',
      offline: settings.offline,
      sampleData: settings.sampleData,
      timestamp: now.toISOString(),
      pid: process.pid,
      uptimeSec: Math.floor((now.getTime() - this.startedAt.getTime()) / 1000),
      startedAt: this.startedAt.toISOString(),
    };
  }

  @Get('ready')
  @Describe('Says whether requests can be served', Ready)
  @ApiResponse({
    status: 503,
    description: 'The database does not answer, or its disk is full.',
    type: Ready,
  })
  async ready(@Res({ passthrough: true }) reply: FastifyReply): Promise<Ready> {
    const { database, log } = this.platform;
    const isUp = await database.query('SELECT 1').then(
      () => true,
      (err: unknown) => {
        log.warn({ err }, 'The database does not answer');
        return false;
      },
    );
    const isFull = await database.isDiskFull();
    if (isFull) log.warn('The data directory has no room, or cannot be written');
    const isReady = isUp && !isFull;
    if (!isReady) void reply.status(503);
    return {
      status: isReady ? 'ready' : 'unavailable',
      database: isUp ? 'up' : 'down',
      ...(isFull && { disk: 'full' }),
      ...this.readiness.states(),
    };
  }
}
