import { distinct } from '@trisage/collections';
import {
  type Asset,
  cvesWantingFix,
  decisionsFor,
  evaluateFinding,
  type Finding,
  type Intel,
  type VexEvaluator,
} from '@trisage/finding-model';
import type { AssetContext, SlaChoice } from '@trisage/tris-scoring';
import type { RankIntel } from './rank-intel';
import type { ReportFindings } from './report-findings';

export interface ScoredFinding {
  finding: Finding;
  asset: Asset;
}

interface ScoringInput {
  source: RankIntel;
  intel: Intel;
  now: string;
  policies: readonly SlaChoice[];
  /** Wins over what a server knows of an asset. */
  context: AssetContext;
  assetName?: string;
  vex: VexEvaluator;
}

/** Scores the reports' findings, with the decisions that a server or a VEX document has about them. */
export async function scoreFindings(scanned: ReportFindings, input: ScoringInput): Promise<ScoredFinding[]> {
  const { source, intel, now, policies, context, assetName, vex } = input;
  const drafted = scanned.drafts();
  const estate = await source.estateOf?.(drafted.map(({ asset }) => scanned.refOf(asset, assetName)));
  const wanting = drafted.flatMap(({ drafts }) => drafts.flatMap(({ details }) => cvesWantingFix(details)));
  const notes = wanting.length > 0 ? await source.notesOf(distinct(wanting)) : [];
  const knownFixes = new Map([...notes].map(([id, { knownFix }]) => [id, knownFix ?? null]));
  const evaluation = { intel, now, policies, knownFixes, exceptions: estate?.exceptions ?? [] };

  return drafted.flatMap(({ asset: bare, drafts }, index) => {
    const known = estate?.assets[index];
    const asset = {
      ...bare,
      owner: known?.owner ?? null,
      tags: known?.tags ?? [],
      context: { ...known?.context, ...context },
    };
    const decisions = decisionsFor(drafts, known?.decisions ?? []);
    return drafts.map((draft) => {
      const decided = (decision: Finding['handling']['decision']): Finding =>
        evaluateFinding({ ...draft, handling: { ...draft.handling, decision } }, asset, evaluation);
      const finding = decided(decisions.get(draft) ?? null);
      const verdict = vex.decide(finding, asset, evaluation);
      return { asset, finding: verdict === finding.handling.decision ? finding : decided(verdict) };
    });
  });
}
