import { applyDecorators, Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { Links, RequiresReadKey } from '@trisage/intel/access';
import { Describe } from '@trisage/server/http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { DatasetParams, Manifest, toManifest } from './bulk.dto';
import { sendSnapshot } from './download';
import { SnapshotPublisher } from './snapshot-publisher';
import { SnapshotStore } from './snapshot-store';

const GZIP = { 'application/gzip': { schema: { type: 'string', format: 'binary' } } };

function Downloads(summary: string): MethodDecorator {
  return applyDecorators(
    ApiOperation({ summary }),
    ApiResponse({ status: 200, description: 'Gzipped JSON, one row a line.', content: GZIP }),
    ApiResponse({ status: 206, description: 'The bytes that Range asked for.', content: GZIP }),
    ApiResponse({ status: 304, description: 'If-None-Match names this snapshot.', content: {} }),
    ApiResponse({ status: 404, description: 'The first snapshot has not been made.' }),
    ApiResponse({ status: 416, description: 'The range lies outside the file.' }),
  );
}

@ApiTags('Bulk')
@Controller('v1')
export class BulkController {
  constructor(
    private readonly publisher: SnapshotPublisher,
    private readonly store: SnapshotStore,
    private readonly links: Links,
  ) {}

  @Get('bulk/manifest')
  @RequiresReadKey({ feature: 'bulk_snapshots' })
  @Describe('Lists the newest snapshot of each dataset', Manifest)
  async manifest(): Promise<Manifest> {
    return toManifest(await this.publisher.newest(), this.links.base());
  }

  @Get('bulk/:dataset')
  @RequiresReadKey({ feature: 'bulk_snapshots' })
  @Downloads("Downloads a dataset's newest snapshot")
  @ApiResponse({ status: 400, description: 'There is no such dataset.' })
  async download(
    @Param() { dataset }: DatasetParams,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    sendSnapshot(request, reply, await this.publisher.newestOf(dataset), this.store);
  }

  @Get('bundle')
  @RequiresReadKey({ feature: 'bulk_snapshots' })
  @Downloads('Downloads all the feeds as one file, for `trisage sync --from`')
  async bundle(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    sendSnapshot(request, reply, await this.publisher.newestOf('bundle'), this.store);
  }
}
