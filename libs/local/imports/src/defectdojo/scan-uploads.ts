import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type FindingState, type ScannerId } from '@trisage/finding-model';
import { Estate, type EstateReader } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import type { FormatId } from '@trisage/scanner-parsers';
import type { Upload } from '@trisage/server/http';
import { invalid, Settings } from '@trisage/server/platform';
import { LIMITS } from '@trisage/text-streams';
import { Importer } from '../importer';
import { type ScanFields, type ScanImported, SeverityCounts, type StatusCounts } from './scan.dto';
import { formatOfScanType } from './scan-types';

/** Our ids start here, above those that a pipeline still holds from DefectDojo. A test's is this plus its import's. */
const FIRST_OWN_ID = 1_000_000_000;

const STATUSES: Partial<Record<FindingState, keyof StatusCounts>> = {
  open: 'active',
  accepted: 'risk_accepted',
  dismissed: 'false_p',
  fixed: 'is_mitigated',
};

@Injectable()
export class ScanUploads {
  constructor(
    private readonly settings: Settings,
    private readonly importer: Importer,
    private readonly estate: Estate,
  ) {}

  async store(
    caller: Caller,
    { file, options }: Upload<ScanFields>,
    isReimport: boolean,
  ): Promise<ScanImported> {
    const { scan_type, engagement, close_old_findings = isReimport } = options;
    const test = isReimport ? options.test : undefined;
    const format = formatOfScanType(scan_type);
    const estate = this.estate.readEdited(caller.scope);
    const { filename, scope } =
      test && test > FIRST_OWN_ID
        ? await estate.imports.get(test - FIRST_OWN_ID)
        : targetOf({ ...options, test }, format);
    const result = await this.importer.importFile(caller, file, {
      filename,
      scope,
      format,
      closeMissing: close_old_findings,
      // To DefectDojo, a report that may close findings is the whole of its test.
      complete: close_old_findings,
      maxBytes: this.settings.maxUploadBytes,
      allowInventory: false,
    });
    const importId = result.importId ?? 0;
    const testId = test ?? FIRST_OWN_ID + importId;
    return {
      test: testId,
      test_id: testId,
      engagement_id: engagement ?? idOf(`${options.product_name ?? filename}\0${options.engagement_name}`),
      product_id: idOf(options.product_name ?? filename),
      scan_type,
      close_old_findings,
      statistics: { after: await countsOf(estate, importId, format) },
      importId,
      warnings: result.warnings,
    };
  }
}

/** A test is a scope. A report that names nothing takes its file's name, which pipelines leave the same everywhere. */
export function targetOf(fields: ScanFields, format: FormatId): { filename: string; scope: string } {
  const { test, engagement, product_name: product, engagement_name, test_title, service } = fields;
  if (test) return { filename: product ?? `DefectDojo test ${test}`, scope: `DefectDojo test ${test}` };
  const place = engagement ? `DefectDojo engagement ${engagement}` : product && engagement_name;
  if (!place) throw invalid('engagement', 'Send product_name and engagement_name, or engagement.');
  return {
    filename: [product ?? place, service].filter(Boolean).join(' '),
    scope: [!engagement && product, place, format, test_title, service].filter(Boolean).join(' / '),
  };
}

function idOf(name: string): number {
  return FIRST_OWN_ID + (createHash('sha256').update(name).digest().readUInt32BE() % FIRST_OWN_ID);
}

async function countsOf(estate: EstateReader, importId: number, scanner: ScannerId): Promise<SeverityCounts> {
  const { assets } = await estate.assets.page({ importId, state: 'all', limit: LIMITS.assets.most });
  const counts = new SeverityCounts();
  const groups = await estate.findings.counts({
    assetIds: assets.map(({ id }) => id),
    state: 'all',
    scanner: scanner === 'cyclonedx' ? [scanner, 'sbom'] : scanner,
  });
  for (const { state, severity, count } of groups) {
    const status = STATUSES[state];
    if (!status) continue;
    for (const row of [counts[severity], counts.total]) {
      row[status] += count;
      row.total += count;
    }
  }
  return counts;
}
