import { Body, Controller, Delete, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RequiresAdminKey } from '@trisage/intel/access';
import { CoverageEditor } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe } from '@trisage/server/http';
import { Clock } from '@trisage/server/platform';
import { CoverageBody, CveCoverage } from './coverage.dto';

@ApiTags('Admin')
@Controller('v1/admin/coverage')
export class CoverageController {
  constructor(
    private readonly editor: CoverageEditor,
    private readonly clock: Clock,
  ) {}

  @Post(':id')
  @RequiresAdminKey()
  @Describe("Sets or replaces a CVE's coverage", CveCoverage, CVE_REFUSALS)
  async set(
    @Param() { id }: CveParams,
    @Body() { title, url, published }: CoverageBody,
  ): Promise<CveCoverage> {
    const coverage = { title, url, published: published ?? this.clock.today() };
    await this.editor.set(id, coverage);
    return { cve_id: id, coverage };
  }

  @Delete(':id')
  @RequiresAdminKey()
  @Describe("Removes a CVE's coverage", CveCoverage, { ...CVE_REFUSALS, 404: 'The CVE has no coverage.' })
  async remove(@Param() { id }: CveParams): Promise<CveCoverage> {
    await this.editor.remove(id);
    return { cve_id: id, coverage: null };
  }
}
