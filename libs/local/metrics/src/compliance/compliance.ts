import { Injectable } from '@nestjs/common';
import { groupBy, inBatches } from '@trisage/collections';
import { eventsOfAssets, ImportList, Rescorer, selectAssets } from '@trisage/local/findings';
import { Catalog } from '@trisage/server/catalog';
import { Clock, Conditions, Database, invalid } from '@trisage/server/platform';
import { ratio } from '../figures';
import { CHECKS, type Evidence, type Verdict, verdictOf } from './checks';
import type { Assessment, ComplianceQuery, ControlEvidence, FrameworkList } from './compliance.dto';
import { type Control, frameworkNamed, FRAMEWORKS } from './frameworks';
import { exceptionsAt, MOST_LISTED, remediationIn } from './remediation-record';
import { type AssetCoverage, coverageOf, type Period, SCAN_INTERVAL_DAYS } from './scan-coverage';

const ASSETS_PER_STEP = 200;
const DAY_MS = 86_400_000;
const NOTICE =
  'This is evidence from the imported scans, for some controls only. Whether a requirement is satisfied is for an assessor to say.';

@Injectable()
export class Compliance {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly catalog: Catalog,
    private readonly rescorer: Rescorer,
    private readonly imports: ImportList,
  ) {}

  frameworks(): FrameworkList {
    const frameworks = FRAMEWORKS.map(({ id, name, controls }) => ({
      id,
      name,
      controls: controls.map((one) => one.id),
    }));
    return { total: frameworks.length, frameworks };
  }

  async assess(frameworkName: string, query: ComplianceQuery = {}): Promise<Assessment> {
    const framework = frameworkNamed(frameworkName);
    if (!framework)
      throw invalid('framework', `framework must be one of ${FRAMEWORKS.map(({ id }) => id).join(', ')}.`);
    const period = this.periodOf(query);
    const tag = query.tag?.toLowerCase();
    await this.rescorer.catchUpBriefly();
    const assets = await this.coverage(tag, period);
    const evidence: Evidence = {
      assets,
      remediation: await remediationIn(this.database, tag, period),
      failedVendorScans: await this.failedVendorScans(assets),
      intel: await this.catalog.freshness(),
      endsToday: period.to >= this.clock.today(),
    };
    const controls = framework.controls.map((control) => judge(control, evidence));
    const count = (verdict: Verdict): number => controls.filter(({ status }) => status === verdict).length;
    const unscanned = assets.filter(({ isScannedInPeriod }) => !isScannedInPeriod);
    const { passed, failed } = CHECKS.authenticated_scans(evidence);
    return {
      framework: framework.id,
      name: framework.name,
      notice: NOTICE,
      ...period,
      tag: tag ?? null,
      totalAssets: assets.length,
      summary: { met: count('met'), notMet: count('not_met'), noData: count('no_data') },
      controls,
      unscannedAssets: {
        total: unscanned.length,
        assets: unscanned.slice(0, MOST_LISTED).map(({ id, name, lastScanAt }) => ({ id, name, lastScanAt })),
      },
      authenticatedCoverage: {
        hosts: passed + failed,
        authenticated: passed,
        rate: ratio(passed, passed + failed),
      },
      exceptions: await exceptionsAt(this.database, tag, period),
    };
  }

  private periodOf(query: ComplianceQuery): Period {
    const now = this.clock.now().toISOString();
    const to = query.to !== undefined && query.to < now ? query.to : now;
    const from = query.from ?? new Date(Date.parse(to) - SCAN_INTERVAL_DAYS * DAY_MS).toISOString();
    if (from > to) throw invalid('from', `from must not be after ${to}.`);
    return { from, to };
  }

  private async coverage(tag: string | undefined, period: Period): Promise<AssetCoverage[]> {
    const { where, values } = new Conditions().given(tag, (value) => `${value} = ANY(tags)`);
    const vendorImports = new Set(await this.imports.byApprovedVendors());
    const coverage: AssetCoverage[] = [];
    for (const assets of inBatches(
      await selectAssets(this.database, `${where} ORDER BY name, id`, values),
      ASSETS_PER_STEP,
    )) {
      const events = groupBy(await eventsOfAssets(this.database, assets), ({ assetId }) => assetId);
      coverage.push(
        ...assets.flatMap(
          (asset) => coverageOf(asset, events.get(asset.id) ?? [], vendorImports, period) ?? [],
        ),
      );
    }
    return coverage;
  }

  private async failedVendorScans(assets: readonly AssetCoverage[]): Promise<number> {
    const scans = assets.map(({ vendorObservationIds }) => vendorObservationIds ?? []);
    const rows = await this.database.query<{ id: number }>(
      `SELECT id FROM observation WHERE id = ANY($1) AND severity IN ('critical', 'high', 'medium')`,
      [scans.flat()],
    );
    const failing = new Set(rows.map(({ id }) => id));
    return scans.filter((ids) => ids.some((id) => failing.has(id))).length;
  }
}

function judge({ id, title, checks }: Control, evidence: Evidence): ControlEvidence {
  const results = checks.map((check) => ({ check, ...CHECKS[check](evidence) }));
  return { id, title, status: verdictOf(results), evidence: results };
}
