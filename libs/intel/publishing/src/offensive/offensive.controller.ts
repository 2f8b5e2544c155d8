import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RequiresReadKey } from '@trisage/intel/access';
import { Actors, Catalog } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe } from '@trisage/server/http';
import { OffensiveIntel, toOffensiveIntel } from './offensive.dto';

@ApiTags('Add-ons')
@Controller('v1/offensive')
export class OffensiveController {
  constructor(
    private readonly catalog: Catalog,
    private readonly actors: Actors,
  ) {}

  @Get(':id')
  @RequiresReadKey({ feature: 'offensive_addon' })
  @Describe("Links to a CVE's public exploits and ATT&CK techniques", OffensiveIntel, CVE_REFUSALS)
  async show(@Param() { id }: CveParams): Promise<OffensiveIntel> {
    return toOffensiveIntel(await this.catalog.get(id), (await this.actors.intel()).techniquesOf(id));
  }
}
