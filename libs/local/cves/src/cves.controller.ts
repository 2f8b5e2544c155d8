import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { cveId, Describe, Input, type InputType } from '@trisage/server/http';
import { CveDetail } from './cve-detail.dto';
import { CveDetails } from './cve-details';

const ADVISORY_ID = /^(?:GHSA(?:-\w{4}){3}|(?!CVE-)[A-Z]{2,12}-\d{4}-[\w:-]{1,40})$/i;

const cveOrAdvisoryId: InputType<string> = {
  ...cveId,
  read: (value) =>
    cveId.read(value) ?? (typeof value === 'string' && ADVISORY_ID.test(value) ? value : undefined),
};

class DetailParams {
  @Input(cveOrAdvisoryId, {
    required: true,
    description: "A CVE's id, or a GHSA, GO or RUSTSEC one, in any letter case.",
  })
  id!: string;
}

@ApiTags('CVEs')
@Controller('api/cves')
export class CvesController {
  constructor(private readonly details: CveDetails) {}

  @Get(':id')
  @Describe('Shows one CVE, asking NVD if the catalog lacks it', CveDetail, {
    400: 'The id is malformed.',
    404: 'There is no such CVE, or it could not be looked up.',
  })
  find(@Param() { id }: DetailParams): Promise<CveDetail> {
    return this.details.of(id);
  }
}
