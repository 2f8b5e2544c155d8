import { Matcher } from '@trisage/advisory-matching';
import { distinct, inBatches } from '@trisage/collections';
import { dayOf } from '@trisage/cve-model';
import {
  type Finding,
  findingFixOf,
  highestFirst,
  type Intel,
  isInformational,
  needsSsvc,
  type RankKey,
  rankKeyOf,
  type UnmatchedStatement,
  VexEvaluator,
  type VexStatement,
  viewOf,
} from '@trisage/finding-model';
import type { ReportSummary } from '@trisage/scanner-parsers';
import type { Freshness } from '@trisage/server/catalog';
import { type AssetContext, type Band, choicesFor, score, type Signals } from '@trisage/tris-scoring';
import { baselineOfReports, baselineOfServer, compare } from './baseline';
import { evaluateGate, type Gate } from './gate';
import { type IgnoreEntry, IgnoreList, type IgnoreSubject } from './ignore-file';
import { notDismissed, summariseList, withKnownFix } from './listed-cves';
import { listedFinding, type RankedFinding } from './listed-finding';
import { type NoScan, noScansAmong } from './no-scan';
import type { RankInput, ReadInput } from './rank-input';
import { NO_ADVISORIES, type RankIntel } from './rank-intel';
import { type RankedFix, rankFixes } from './ranked-fixes';
import { ReportFindings } from './report-findings';
import { type ScoredFinding, scoreFindings } from './score-findings';

const PAGE_SIZE = 500;

export interface RankOptions {
  now: Date;
  context: AssetContext;
  asset?: string;
  /** Also rank informational findings with no CVE. */
  informational?: boolean;
  onlyFixable?: boolean;
  vex?: readonly VexStatement[];
  failOn?: Band;
  /** Also match the packages in scanners' reports with advisories. */
  match?: boolean;
  /** What was there before: earlier reports, or the server's findings. Only what is new then counts. */
  baseline?: RankInput[] | 'server';
  ignore?: readonly IgnoreEntry[];
  /** Add each finding's `files`. */
  withFiles?: boolean;
}

export interface RankedReport extends ReportSummary {
  filename: string;
  format: string;
  warnings: string[];
}

export interface Ranking {
  reports: RankedReport[];
  intel: Freshness;
  /** With a baseline, these, the gate and the fix plan are of the new findings. */
  bands: Record<Band, number>;
  /** `decided`: accepted or dismissed, on the server or by VEX. `suppressed`: by the report itself. */
  leftOut: {
    informational: number;
    decided: number;
    suppressed: number;
    unfixable: number;
    ignored?: number;
  };
  unmatchedVex: UnmatchedStatement[];
  unusedIgnores: ReturnType<IgnoreList['unused']>;
  noScans: NoScan[];
  baseline?: { existing: number; unknownAssets: string[]; noScans: NoScan[] };
  /** Only with `failOn`. */
  gate?: Gate;
  /** Of the reports' findings. A list does not say what is installed. */
  fixPlan(): { fixes: RankedFix[]; withoutFix: number };
  /** Highest first. Reasons are written page by page, so that a long list is never all in memory. */
  pages(which?: { newOnly?: boolean }): AsyncIterable<RankedFinding[]>;
}

interface Entry extends RankKey {
  band: Band;
  isNew: boolean;
  /** Null for a CVE from a list, whose id is its `rule`: a closure for each would double the memory. */
  view: (() => RankedFinding) | null;
}

/** Ranks reports and lists together, and stores nothing. */
export async function rank(
  given: readonly RankInput[],
  source: RankIntel,
  options: RankOptions,
): Promise<Ranking> {
  const now = options.now.toISOString();
  const { scanned, inputs } = await readAll(given, source, options);
  const before = Array.isArray(options.baseline) ? await readAll(options.baseline, source, options) : null;
  const baseline = before
    ? baselineOfReports(before.scanned, before.inputs)
    : options.baseline && baselineOfServer(source);
  const cveIds = inputs.flatMap((input) =>
    'list' in input ? input.list.ids : [...input.report.flaws.values()].flatMap((flaw) => flaw.cveIds),
  );
  const signals = await source.signalsOf(distinct(cveIds));
  const policies = (await source.slaPolicies?.()) ?? [];
  const ssvc = needsSsvc(policies) ? await source.ssvcOf?.([...signals.keys()]) : undefined;
  const intel: Intel = { asOf: dayOf(options.now), signals, ssvc };
  const signalsOf = (id: string): Signals => intel.signals.get(id) ?? { asOf: intel.asOf, cveId: id };

  const listed = new Map<string, string[]>();
  const reports = inputs.map(({ filename, ...input }): RankedReport => {
    if ('list' in input) {
      const asset = options.asset ?? filename;
      const earlier = listed.get(asset);
      listed.set(asset, earlier ? distinct([...earlier, ...input.list.ids]) : input.list.ids);
      return { filename, format: 'cve-list', ...summariseList(input.list, signalsOf) };
    }
    const { format, summary, warnings } = input.report;
    return { filename, format, ...summary, warnings };
  });

  const vex = new VexEvaluator(options.vex ?? []);
  const leftOut = { informational: 0, decided: 0, suppressed: 0, unfixable: 0 };
  const scored = await scoreFindings(scanned, {
    source,
    intel,
    now,
    policies,
    context: options.context,
    assetName: options.asset,
    vex,
  });
  const comparison =
    baseline && (await compare(scored, baseline, (asset) => scanned.refOf(asset, options.asset)));
  const ignoreList = new IgnoreList(options.ignore ?? [], intel.asOf);
  let ignored = 0;
  const isKept = (subject: () => IgnoreSubject): boolean => {
    const isIgnored = !!options.ignore && ignoreList.covers(subject());
    if (isIgnored) ignored++;
    return !isIgnored;
  };
  const ranked = scored.filter(({ finding, asset }) => {
    const reason = reasonToLeaveOut(finding, options);
    if (reason) leftOut[reason]++;
    const { rule, aliases, cveIds, packageName } = finding.details;
    return (
      !reason &&
      isKept(() => ({
        names: [rule, ...aliases],
        cveIds,
        packageName,
        files: scanned.filesOf(finding, asset),
      }))
    );
  });
  const isNew = ({ finding }: ScoredFinding): boolean => !comparison?.existing.has(finding);
  const entries = ranked.map(({ finding, asset }): Entry => ({
    ...rankKeyOf(finding),
    band: finding.band,
    isNew: isNew({ finding, asset }),
    view: () => ({
      ...viewOf(finding, asset, intel),
      id: null,
      assetId: null,
      ...(options.withFiles && { files: scanned.filesOf(finding, asset) }),
    }),
  }));
  for (const [asset, all] of listed) {
    const undecided = notDismissed(all, asset, vex, intel, now);
    const kept = undecided.filter((id) =>
      isKept(() => ({ names: [], cveIds: [id], packageName: null, files: [] })),
    );
    const ids = options.onlyFixable ? await withKnownFix(kept, source) : kept;
    const isNewId = (id: string): boolean => !baseline?.cveIds.has(id);
    listed.set(asset, kept.filter(isNewId));
    leftOut.decided += all.length - undecided.length;
    leftOut.unfixable += kept.length - ids.length;
    for (const id of ids) {
      const { exact, band } = score(signalsOf(id), options.context);
      entries.push({
        exactScore: exact,
        assetName: asset,
        location: '',
        rule: id,
        band,
        isNew: isNewId(id),
        view: null,
      });
    }
  }
  entries.sort(highestFirst);

  const [newEntries, findings] = [entries.filter((entry) => entry.isNew), ranked.filter(isNew)];
  const bands = { ACT: 0, ATTEND: 0, TRACK: 0, MONITOR: 0 };
  for (const { band } of newEntries) bands[band]++;
  const freshness = await source.freshness();
  const { failOn, context } = options;
  const listing = { context, intel, now, policies: choicesFor(policies, []) };
  return {
    reports,
    intel: freshness,
    bands,
    leftOut: { ...leftOut, ...(options.ignore && { ignored }) },
    unmatchedVex: vex.unmatched(),
    unusedIgnores: ignoreList.unused(),
    noScans: noScansAmong(inputs),
    baseline: comparison && {
      existing: entries.length - newEntries.length,
      unknownAssets: comparison.unknownAssets,
      noScans: noScansAmong(before?.inputs ?? []),
    },
    gate: failOn && evaluateGate(failOn, { intel, freshness, bands, findings, listed, context }),
    fixPlan: () => rankFixes(findings, intel),
    async *pages({ newOnly = false } = {}) {
      for (const page of inBatches(newOnly ? newEntries : entries, PAGE_SIZE)) {
        const notes = await source.notesOf(page.flatMap(({ view, rule }) => (view ? [] : rule)));
        yield page.map(({ view, rule: id, assetName: asset, isNew }) => {
          const shown =
            view?.() ?? listedFinding({ id, asset, signals: signalsOf(id) }, notes.get(id), listing);
          return baseline ? { ...shown, isNew } : shown;
        });
      }
    },
  };
}

async function readAll(
  given: readonly RankInput[],
  source: RankIntel,
  { asset, match, now }: RankOptions,
): Promise<{ scanned: ReportFindings; inputs: ReadInput[] }> {
  const scanned = new ReportFindings(
    new Matcher(source.advisories ?? NO_ADVISORIES),
    source.cvesOfAdvisories,
  );
  const inputs: ReadInput[] = [];
  for (const input of given) {
    const { filename } = input;
    const options = { filename, asset, match, receivedAt: now.toISOString() };
    inputs.push('list' in input ? input : { filename, ...(await scanned.add(input.report, options)) });
  }
  return { scanned, inputs };
}

function reasonToLeaveOut(
  finding: Finding,
  options: RankOptions,
): Exclude<keyof Ranking['leftOut'], 'ignored'> | null {
  const { details, state, handling } = finding;
  if (isInformational(details) && !options.informational) return 'informational';
  if (state !== 'open') return handling.decision?.source === 'report' ? 'suppressed' : 'decided';
  return options.onlyFixable && !findingFixOf(finding).fixAvailable ? 'unfixable' : null;
}
