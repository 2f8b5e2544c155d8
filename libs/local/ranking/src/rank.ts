import { Matcher } from '@trisage/advisory-matching';
import { distinct, inBatches } from '@trisage/collections';
import { dayOf } from '@trisage/cve-model';
import {
  highestFirst,
  type Intel,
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
import { baselineOfReports, baselineOfServer, compare, type Comparison } from './baseline';
import { evaluateGate, type Gate } from './gate';
import type { IgnoreEntry, IgnoreList } from './ignore-file';
import { summariseList } from './listed-cves';
import { listedFinding, type RankedFinding } from './listed-finding';
import { type NoScan, noScansAmong } from './no-scan';
import type { RankInput, ReadInput } from './rank-input';
import { NO_ADVISORIES, type RankIntel } from './rank-intel';
import { type RankedFix, rankFixes } from './ranked-fixes';
import { ReportFindings } from './report-findings';
import { type ScoredFinding, scoreFindings } from './score-findings';
import { type LeftOut, Selection, type SelectionOptions } from './selection';

const PAGE_SIZE = 500;

export interface RankOptions extends SelectionOptions {
  context: AssetContext;
  asset?: string;
  vex?: readonly VexStatement[];
  failOn?: Band;
  /** Also match the packages in scanners' reports with advisories. */
  match?: boolean;
  /** What was there before: earlier reports, or the server's findings. Only what is new then counts. */
  baseline?: RankInput[] | 'server';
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
  leftOut: LeftOut;
  unmatchedVex: UnmatchedStatement[];
  usedIgnores: IgnoreEntry[];
  unusedIgnores: ReturnType<IgnoreList['unused']>;
  noScans: NoScan[];
  baseline?: Omit<Comparison, 'existing'> & { existing: number; noScans: NoScan[] };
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
  const policies = (await source.slaPolicies?.()) ?? [];
  const intel = await intelOn(inputs, source, { asOf: dayOf(options.now), withSsvc: needsSsvc(policies) });

  const vex = new VexEvaluator(options.vex ?? []);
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
  const selection = new Selection(options, intel, vex);
  const ranked = scored.filter(({ finding, asset }) =>
    selection.keeps(finding, () => scanned.filesOf(finding, asset)),
  );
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
  const listed = new Map<string, string[]>();
  const isNewId = (id: string): boolean => !baseline?.cveIds.has(id);
  for (const [assetName, all] of listsByAsset(inputs, options.asset)) {
    const { undecided, shown } = await selection.ofList(all, assetName, source);
    listed.set(assetName, undecided.filter(isNewId));
    for (const id of shown) {
      const { exact, band } = score(signalsOf(id, intel), options.context);
      entries.push({
        exactScore: exact,
        assetName,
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
    reports: inputs.map((input) => reportOf(input, intel)),
    intel: freshness,
    bands,
    leftOut: selection.leftOut(),
    unmatchedVex: vex.unmatched(),
    usedIgnores: selection.ignoreList.applied(),
    unusedIgnores: selection.ignoreList.unused(),
    noScans: noScansAmong(inputs),
    baseline: comparison && {
      existing: entries.length - newEntries.length,
      unknownAssets: comparison.unknownAssets,
      renamedAssets: comparison.renamedAssets,
      noScans: noScansAmong(before?.inputs ?? []),
    },
    gate: failOn && evaluateGate(failOn, { intel, freshness, bands, findings, listed, context }),
    fixPlan: () => rankFixes(findings, intel),
    async *pages({ newOnly = false } = {}) {
      for (const page of inBatches(newOnly ? newEntries : entries, PAGE_SIZE)) {
        const notes = await source.notesOf(page.flatMap(({ view, rule }) => (view ? [] : rule)));
        yield page.map(({ view, rule: id, assetName: asset, isNew }) => {
          const shown =
            view?.() ?? listedFinding({ id, asset, signals: signalsOf(id, intel) }, notes.get(id), listing);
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

async function intelOn(
  inputs: readonly ReadInput[],
  source: RankIntel,
  { asOf, withSsvc }: { asOf: Intel['asOf']; withSsvc: boolean },
): Promise<Intel> {
  const cveIds = inputs.flatMap((input) =>
    'list' in input ? input.list.ids : [...input.report.flaws.values()].flatMap((flaw) => flaw.cveIds),
  );
  const signals = await source.signalsOf(distinct(cveIds));
  return { asOf, signals, ssvc: withSsvc ? await source.ssvcOf?.([...signals.keys()]) : undefined };
}

function signalsOf(cveId: string, { signals, asOf }: Intel): Signals {
  return signals.get(cveId) ?? { asOf, cveId };
}

function listsByAsset(inputs: readonly ReadInput[], givenName?: string): Map<string, string[]> {
  const lists = new Map<string, string[]>();
  for (const input of inputs) {
    if (!('list' in input)) continue;
    const asset = givenName ?? input.filename;
    const earlier = lists.get(asset);
    lists.set(asset, earlier ? distinct([...earlier, ...input.list.ids]) : input.list.ids);
  }
  return lists;
}

function reportOf({ filename, ...input }: ReadInput, intel: Intel): RankedReport {
  if ('list' in input)
    return { filename, format: 'cve-list', ...summariseList(input.list, (id) => signalsOf(id, intel)) };
  const { format, summary, warnings } = input.report;
  return { filename, format, ...summary, warnings };
}
