import { distinct, inBatches } from '@trisage/collections';
import { dayOf } from '@trisage/cve-model';
import {
  highestFirst,
  type Intel,
  isInformational,
  type RankKey,
  rankKeyOf,
  settle,
  viewOf,
} from '@trisage/finding-model';
import type { ReportSummary } from '@trisage/scanner-parsers';
import type { Freshness } from '@trisage/server/catalog';
import { type AssetContext, type Band, score, type Signals } from '@trisage/tris-scoring';
import type { CveList } from './cve-list';
import { listedFinding, listedSeverity } from './listed-finding';
import type { RankInput } from './rank-input';
import type { RankIntel } from './rank-intel';
import type { RankedFinding } from './ranked-finding';
import { ReportFindings } from './report-findings';

const PAGE_SIZE = 500;

export interface RankOptions {
  now: Date;
  context: AssetContext;
  asset?: string;
  /** Also rank informational findings with no CVE. */
  informational?: boolean;
}

export interface RankedReport extends ReportSummary {
  filename: string;
  format: string;
  warnings: string[];
}

export interface Ranking {
  reports: RankedReport[];
  intel: Freshness;
  bands: Record<Band, number>;
  informationalLeftOut: number;
  /** Highest first. Reasons are written page by page, so that a long list is never all in memory. */
  pages(): AsyncIterable<RankedFinding[]>;
}

interface Entry extends RankKey {
  band: Band;
  /** Null for a CVE from a list, whose id is its `rule`: a closure for each would double the memory. */
  view: (() => RankedFinding) | null;
}

/** Ranks reports and lists together, and stores nothing. */
export async function rank(
  inputs: readonly RankInput[],
  source: RankIntel,
  options: RankOptions,
): Promise<Ranking> {
  const now = options.now.toISOString();
  const cveIds = inputs.flatMap((input) => ('list' in input ? input.list.ids : input.report.summary.cves));
  const intel: Intel = { asOf: dayOf(options.now), signals: await source.signalsOf(distinct(cveIds)) };
  const signalsOf = (id: string): Signals => intel.signals.get(id) ?? { asOf: intel.asOf, cveId: id };

  const scanned = new ReportFindings();
  const listed = new Map<string, string[]>();
  const reports = inputs.map(({ filename, ...input }): RankedReport => {
    if ('list' in input) {
      const asset = options.asset ?? filename;
      const earlier = listed.get(asset);
      listed.set(asset, earlier ? distinct([...earlier, ...input.list.ids]) : input.list.ids);
      return { filename, format: 'cve-list', ...summariseList(input.list, signalsOf) };
    }
    const { format, summary, warnings } = input.report;
    const more = scanned.add(input.report, { filename, asset: options.asset, receivedAt: now });
    return { filename, format, ...summary, warnings: [...warnings, ...more] };
  });

  const entries: Entry[] = [];
  let informationalLeftOut = 0;
  for (const { asset: bare, drafts } of scanned.drafts()) {
    const asset = { ...bare, context: options.context };
    for (const draft of drafts) {
      if (isInformational(draft.details) && !options.informational) {
        informationalLeftOut++;
        continue;
      }
      const finding = settle(draft, asset, { intel, now });
      const view = (): RankedFinding => ({ ...viewOf(finding, asset, intel), id: null, assetId: null });
      entries.push({ ...rankKeyOf(finding), band: finding.band, view });
    }
  }
  for (const [asset, ids] of listed) {
    for (const id of ids) {
      const { exact, band } = score(signalsOf(id), options.context);
      entries.push({ exactScore: exact, assetName: asset, location: '', rule: id, band, view: null });
    }
  }
  entries.sort(highestFirst);

  const bands = { ACT: 0, ATTEND: 0, TRACK: 0, MONITOR: 0 };
  for (const { band } of entries) bands[band]++;
  return {
    reports,
    intel: await source.freshness(),
    bands,
    informationalLeftOut,
    async *pages() {
      for (const page of inBatches(entries, PAGE_SIZE)) {
        const notes = await source.notesOf(page.flatMap(({ view, rule }) => (view ? [] : rule)));
        yield page.map(
          ({ view, rule: id, assetName: asset }) =>
            view?.() ??
            listedFinding({ id, asset, signals: signalsOf(id) }, notes.get(id), options.context, now),
        );
      }
    },
  };
}

function summariseList(
  { ids, total, warnings }: CveList,
  signalsOf: (id: string) => Signals,
): Omit<RankedReport, 'filename' | 'format'> {
  const severity = { critical: 0, high: 0, medium: 0, low: 0, info: 0 };
  let unrated = 0;
  for (const id of ids) {
    const rating = listedSeverity(signalsOf(id));
    if (rating) severity[rating]++;
    else unrated++;
  }
  const notes =
    unrated > 0
      ? [
          `The catalog has no CVSS rating for ${unrated.toLocaleString('en')} of the ${ids.length.toLocaleString('en')} listed.`,
        ]
      : [];
  return {
    totalFindings: total,
    severity,
    uniqueCVEs: ids.length,
    cves: ids.toSorted(),
    warnings: [...warnings, ...notes],
  };
}
