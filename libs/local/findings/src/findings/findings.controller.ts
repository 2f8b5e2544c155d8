import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe } from '@trisage/server/http';
import { FindingList } from './finding-list';
import { FindingPage, FindingsQuery } from './finding.dto';

@ApiTags('Findings')
@Controller('api/findings')
export class FindingsController {
  constructor(private readonly findings: FindingList) {}

  @Get()
  @Describe('Lists findings, highest first', FindingPage, { 400: 'A filter is malformed.' })
  list(@Query() query: FindingsQuery): Promise<FindingPage> {
    return this.findings.page(query);
  }
}
