import { Injectable } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { TriageList } from '@trisage/local/triage';
import { type ImportDetail, type ImportDetailQuery, toImportSummary } from './import.dto';

/** An import's items, each with how far the triage of its CVEs has come. */
@Injectable()
export class ImportDetails {
  constructor(
    private readonly estate: Estate,
    private readonly triage: TriageList,
  ) {}

  async of(caller: Caller, id: number, query: ImportDetailQuery): Promise<ImportDetail> {
    const { imports } = this.estate.read(caller.scope);
    const flaws = await imports.resolvedFlawsOf(id);
    const statusOf = await this.triage.statusOf(
      caller,
      flaws.flatMap(({ cveIds }) => cveIds),
    );
    const statuses = new Map(flaws.map(({ digest, cveIds }) => [digest, statusOf(cveIds)]));
    const flawDigests =
      query.triageStatus &&
      [...statuses.keys()].filter((digest) => statuses.get(digest) === query.triageStatus);
    const { stored, total, findings } = await imports.detail(id, { ...query, flawDigests });
    return {
      ...toImportSummary(stored),
      cves: await imports.cvesOf(id),
      total,
      findings: findings.map(({ flawDigest, ...item }) => ({
        ...item,
        triageStatus: statuses.get(flawDigest) ?? 'untriaged',
      })),
    };
  }
}
