import { Injectable } from '@nestjs/common';
import { groupBy, inBatches } from '@trisage/collections';
import type { TimeRange } from '@trisage/finding-model';
import { Estate, type EstateReader, MOST_LISTED } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { Catalog } from '@trisage/server/catalog';
import { Clock, invalid } from '@trisage/server/platform';
import { ratio } from '../figures';
import { CHECKS, type Evidence, type Verdict, verdictOf } from './checks';
import type { Assessment, ComplianceQuery, ControlEvidence, FrameworkList } from './compliance.dto';
import { type Control, frameworkNamed, FRAMEWORKS } from './frameworks';
import { type AssetCoverage, coverageOf, SCAN_INTERVAL_DAYS } from './scan-coverage';

const ASSETS_PER_STEP = 200;
const DAY_MS = 86_400_000;
const NOTICE =
  'This is evidence from the imported scans, for some controls only. Whether a requirement is satisfied is for an assessor to say.';

@Injectable()
export class Compliance {
  constructor(
    private readonly estate: Estate,
    private readonly clock: Clock,
    private readonly catalog: Catalog,
  ) {}

  frameworks(): FrameworkList {
    const frameworks = FRAMEWORKS.map(({ id, name, controls }) => ({
      id,
      name,
      controls: controls.map((one) => one.id),
    }));
    return { total: frameworks.length, frameworks };
  }

  async assess(caller: Caller, frameworkName: string, query: ComplianceQuery = {}): Promise<Assessment> {
    const framework = frameworkNamed(frameworkName);
    if (!framework)
      throw invalid('framework', `framework must be one of ${FRAMEWORKS.map(({ id }) => id).join(', ')}.`);
    const period = this.periodOf(query);
    const tag = query.tag?.toLowerCase();
    const estate = this.estate.read(caller.scope);
    const assets = await scanCoverage(estate, tag, period);
    const evidence: Evidence = {
      assets,
      remediation: await estate.metrics.remediation(tag, period),
      failedVendorScans: await failedVendorScans(estate, assets),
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
      exceptions: await estate.metrics.exceptions(tag, period),
    };
  }

  private periodOf(query: ComplianceQuery): TimeRange {
    const now = this.clock.now().toISOString();
    const to = query.to !== undefined && query.to < now ? query.to : now;
    const from = query.from ?? new Date(Date.parse(to) - SCAN_INTERVAL_DAYS * DAY_MS).toISOString();
    if (from > to) throw invalid('from', `from must not be after ${to}.`);
    return { from, to };
  }
}

async function scanCoverage(
  estate: EstateReader,
  tag: string | undefined,
  period: TimeRange,
): Promise<AssetCoverage[]> {
  const vendorImports = new Set(await estate.imports.byApprovedVendors());
  const coverage: AssetCoverage[] = [];
  for (const assets of inBatches(await estate.assets.all({ tag }), ASSETS_PER_STEP)) {
    const events = groupBy(await estate.assets.eventsOf(assets), ({ assetId }) => assetId);
    coverage.push(
      ...assets.flatMap(
        (asset) => coverageOf(asset, events.get(asset.id) ?? [], vendorImports, period) ?? [],
      ),
    );
  }
  return coverage;
}

async function failedVendorScans(estate: EstateReader, assets: readonly AssetCoverage[]): Promise<number> {
  const scans = assets.map(({ vendorObservationIds }) => vendorObservationIds ?? []);
  const failing = await estate.imports.observationsRated(scans.flat(), ['critical', 'high', 'medium']);
  return scans.filter((ids) => ids.some((id) => failing.has(id))).length;
}

function judge({ id, title, checks }: Control, evidence: Evidence): ControlEvidence {
  const results = checks.map((check) => ({ check, ...CHECKS[check](evidence) }));
  return { id, title, status: verdictOf(results), evidence: results };
}
