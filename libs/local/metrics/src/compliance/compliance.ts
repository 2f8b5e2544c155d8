import { Injectable } from '@nestjs/common';
import { compareText } from '@trisage/collections';
import type { TimeRange } from '@trisage/finding-model';
import { Estate, MOST_LISTED } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { Catalog } from '@trisage/server/catalog';
import { Clock, invalid } from '@trisage/server/platform';
import { ratio } from '../figures';
import { CHECKS, type Evidence, type Verdict, verdictOf } from './checks';
import type { Assessment, ComplianceQuery, ControlEvidence, FrameworkList } from './compliance.dto';
import { type Control, frameworkNamed, FRAMEWORKS } from './frameworks';
import { coverageOf, SCAN_INTERVAL_DAYS } from './scan-coverage';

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
    const { histories, remediation, exceptions } = await this.estate
      .read(caller.scope)
      .metrics.complianceRecord(tag, period);
    const assets = histories.map((history) => coverageOf(history, period)).filter((one) => one !== null);
    const evidence: Evidence = {
      assets,
      remediation,
      intel: await this.catalog.freshness(),
      endsToday: period.to >= this.clock.today(),
    };
    const controls = framework.controls.map((control) => judge(control, evidence));
    const count = (verdict: Verdict): number => controls.filter(({ status }) => status === verdict).length;
    const unscanned = assets
      .filter(({ isScannedInPeriod }) => !isScannedInPeriod)
      .sort((a, b) => compareText(a.name, b.name));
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
      exceptions,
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

function judge({ id, title, checks, mainChecks }: Control, evidence: Evidence): ControlEvidence {
  const results = checks.map((check) => ({ check, ...CHECKS[check](evidence) }));
  return { id, title, status: verdictOf(results, mainChecks), evidence: results };
}
