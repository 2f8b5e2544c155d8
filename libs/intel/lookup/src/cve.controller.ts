import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RequiresReadKey } from '@trisage/intel/access';
import { Catalog } from '@trisage/server/catalog';
import { CveParams, Describe } from '@trisage/server/http';
import { notFound } from '@trisage/server/platform';
import { Cve, toCve } from './cve.dto';

@ApiTags('CVEs')
@Controller('v1/cve')
@RequiresReadKey()
export class CveController {
  constructor(private readonly catalog: Catalog) {}

  @Get(':id')
  @Describe('Looks up one CVE', Cve, { 400: 'The id is malformed.', 404: 'The catalog has no such CVE.' })
  async find(@Param() { id }: CveParams): Promise<Cve> {
    const intel = await this.catalog.find(id);
    if (!intel) throw notFound(`${id} is not in the catalog.`);
    return toCve(intel);
  }
}
