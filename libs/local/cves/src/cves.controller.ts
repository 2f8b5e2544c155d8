import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CveFetcher } from '@trisage/server/catalog';
import { CveParams, Describe } from '@trisage/server/http';
import { CveDetail, toCveDetail } from './cve-detail.dto';

@ApiTags('CVEs')
@Controller('api/cves')
export class CvesController {
  constructor(private readonly fetcher: CveFetcher) {}

  @Get(':id')
  @Describe('Shows one CVE, asking NVD if the catalog lacks it', CveDetail, {
    400: 'The id is malformed.',
    404: 'There is no such CVE, or it could not be looked up.',
  })
  async find(@Param() { id }: CveParams): Promise<CveDetail> {
    return toCveDetail(await this.fetcher.findOrFetch(id));
  }
}
