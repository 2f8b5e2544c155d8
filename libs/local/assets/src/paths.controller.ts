import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { Describe, IdParams } from '@trisage/server/http';
import { AssetPaths } from './asset-paths';
import { AssetPathsView } from './paths.dto';

@ApiTags('Assets')
@Controller('api/assets')
export class PathsController {
  constructor(private readonly paths: AssetPaths) {}

  @Get(':id/paths')
  @Describe("Derives attack paths from an asset's open findings", AssetPathsView, {
    400: 'The id is malformed.',
    404: 'There is no such asset.',
  })
  list(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<AssetPathsView> {
    return this.paths.of(caller, id);
  }
}
