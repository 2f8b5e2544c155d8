import { Body, Controller, Get, Header, Post, type StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Licensed, Needs } from '@trisage/local/identity';
import { Describe } from '@trisage/server/http';
import { Clock } from '@trisage/server/platform';
import { CONTENT_POLICY, toHtml } from '../document/html';
import { PdfPrinter } from '../document/pdf-printer';
import { DescribeFile, fileOf } from '../download';
import { REPORT_TYPE_LIST, ReportBody, ReportTypeList } from './report.dto';
import { Reports } from './reports';

const REFUSALS = { 400: 'The type or a filter is malformed.' };

@ApiTags('Reports')
@Controller('api/reports')
export class ReportsController {
  constructor(
    private readonly reports: Reports,
    private readonly printer: PdfPrinter,
    private readonly clock: Clock,
  ) {}

  @Get('types')
  @Describe('Lists the kinds of report', ReportTypeList)
  types(): ReportTypeList {
    return REPORT_TYPE_LIST;
  }

  @Post('generate')
  @Needs('read')
  @Licensed('paid')
  @Header('content-security-policy', CONTENT_POLICY)
  @DescribeFile('Makes a report as one printable HTML page', 'html', REFUSALS)
  async html(
    @CurrentCaller() caller: Caller,
    @Body() { type, filters }: ReportBody,
  ): Promise<StreamableFile> {
    const report = await this.reports.make(caller, type, filters);
    return fileOf(Buffer.from(toHtml(report)), [report.company, type, 'report', this.clock.today()], 'html');
  }

  @Post('generate/pdf')
  @Needs('read')
  @Licensed('paid')
  @DescribeFile('Makes a report as a PDF', 'pdf', REFUSALS)
  async pdf(@CurrentCaller() caller: Caller, @Body() { type, filters }: ReportBody): Promise<StreamableFile> {
    const report = await this.reports.make(caller, type, filters);
    return fileOf(
      await this.printer.print(report),
      [report.company, type, 'report', this.clock.today()],
      'pdf',
    );
  }
}
