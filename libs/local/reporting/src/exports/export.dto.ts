import { IntersectionType, OmitType } from '@nestjs/swagger';
import { AssetsQuery } from '@trisage/local/assets';
import { CveFilterQuery } from '@trisage/local/cves';
import { FindingsQuery, OpenFindingsQuery } from '@trisage/local/estate';
import { AuditQuery } from '@trisage/local/identity';
import { TriageQuery } from '@trisage/local/triage';
import { choice, cveId, Input, type InputType, integer, listOf } from '@trisage/server/http';

/** A sheet in Excel holds a little more. */
export const MOST_ROWS = 1_000_000;
export const MOST_CVES = 5_000;

export class ExportQuery {
  @Input(choice(['csv', 'json']), { description: 'csv by default.' }) format?: 'csv' | 'json';
  @Input(integer(1, MOST_ROWS), {
    description: `At most, and by default, ${MOST_ROWS}; ${MOST_CVES} for CVEs.`,
  })
  limit?: number;
  @Input(integer(0), { description: 'Rows to skip, to go on where a file was cut.' }) offset?: number;
}

const PAGING = ['limit', 'offset'] as const;

export class FindingsExportQuery extends IntersectionType(OmitType(FindingsQuery, PAGING), ExportQuery) {}
export class FixesExportQuery extends IntersectionType(OmitType(OpenFindingsQuery, PAGING), ExportQuery) {}
export class AssetsExportQuery extends IntersectionType(OmitType(AssetsQuery, PAGING), ExportQuery) {}
export class TriageExportQuery extends IntersectionType(OmitType(TriageQuery, PAGING), ExportQuery) {}
export class AuditExportQuery extends IntersectionType(OmitType(AuditQuery, PAGING), ExportQuery) {}

/** Separated by commas, or the parameter repeated. */
const cveIds: InputType<string[]> = {
  schema: { type: 'string', example: 'CVE-2021-44228,CVE-2017-0144' },
  expected: 'CVE ids separated by commas',
  read: (value) =>
    listOf(cveId, MOST_CVES, 1).read(
      [value]
        .flat()
        .join()
        .split(/[,\s]+/)
        .filter(Boolean),
    ),
};

export class CvesExportQuery extends IntersectionType(CveFilterQuery, ExportQuery) {
  @Input(cveIds, { description: 'Only these.' }) ids?: string[];
}
