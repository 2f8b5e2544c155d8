import { Asset } from '@trisage/local/assets';
import { Finding, Fix } from '@trisage/local/estate';
import { Controller, Get, Query, Res, type StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CveRow } from '@trisage/local/cves';
import { AuditEntry, type Caller, CurrentCaller, Licensed, Needs } from '@trisage/local/identity';
import { TriageItem } from '@trisage/local/triage';
import { Clock, Settings } from '@trisage/server/platform';
import type { FastifyReply } from 'fastify';
import { Datasets } from './datasets';
import { type Dataset, DescribeExport, exportFile } from './export-file';
import {
  AssetsExportQuery,
  AuditExportQuery,
  CvesExportQuery,
  type ExportQuery,
  FindingsExportQuery,
  FixesExportQuery,
  TriageExportQuery,
} from './export.dto';

const Reply = (): ParameterDecorator => Res({ passthrough: true });

@ApiTags('Exports')
@Controller('api')
export class ExportsController {
  constructor(
    private readonly datasets: Datasets,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  @Get(['cves/export', 'export/cves'])
  @Licensed('paid')
  @DescribeExport('Exports CVEs, highest first', 'cves', CveRow)
  async cves(@Query() query: CvesExportQuery, @Reply() reply: FastifyReply): Promise<StreamableFile> {
    return this.file(await this.datasets.cves(query), query, reply);
  }

  @Get('export/findings')
  @DescribeExport('Exports findings, highest first', 'findings', Finding)
  async findings(
    @CurrentCaller() caller: Caller,
    @Query() query: FindingsExportQuery,
    @Reply() reply: FastifyReply,
  ): Promise<StreamableFile> {
    return this.file(await this.datasets.findings(caller, query), query, reply);
  }

  @Get('export/fixes')
  @DescribeExport('Exports the fix plan, the most risk removed first', 'fixes', Fix)
  async fixes(
    @CurrentCaller() caller: Caller,
    @Query() query: FixesExportQuery,
    @Reply() reply: FastifyReply,
  ): Promise<StreamableFile> {
    return this.file(await this.datasets.fixes(caller, query), query, reply);
  }

  @Get('export/assets')
  @DescribeExport('Exports assets, riskiest first', 'assets', Asset)
  async assets(
    @CurrentCaller() caller: Caller,
    @Query() query: AssetsExportQuery,
    @Reply() reply: FastifyReply,
  ): Promise<StreamableFile> {
    return this.file(await this.datasets.assets(caller, query), query, reply);
  }

  @Get('export/triage')
  @DescribeExport('Exports the triage queue, the most urgent first', 'items', TriageItem)
  async triage(
    @CurrentCaller() caller: Caller,
    @Query() query: TriageExportQuery,
    @Reply() reply: FastifyReply,
  ): Promise<StreamableFile> {
    return this.file(await this.datasets.triage(caller, query), query, reply);
  }

  @Get('export/audit')
  @Needs('admin')
  @DescribeExport('Exports the audit log, newest first', 'entries', AuditEntry)
  async audit(@Query() query: AuditExportQuery, @Reply() reply: FastifyReply): Promise<StreamableFile> {
    return this.file(await this.datasets.audit(query), query, reply);
  }

  private file<Row>(
    dataset: Dataset<Row>,
    { format = 'csv' }: ExportQuery,
    reply: FastifyReply,
  ): StreamableFile {
    const name = ['trisage', this.settings.sampleData ? 'sample' : null, dataset.name, this.clock.today()];
    return exportFile(dataset, format, name, reply);
  }
}
