import { compareText, distinct, groupByEach } from '@trisage/collections';
import type { Asset } from '../assets/asset';
import type { EvaluationContext } from '../findings/finding';
import type { Decision } from './decision';
import type { VexStatement } from './vex-document';
import { VexIndex } from './vex-index';
import { type FindingPart, partsOf, type VexSubject } from './vex-products';

const NOT_IN_PRODUCTS = 'No finding of this vulnerability is in its products.';

export interface UnmatchedStatement {
  statement: number;
  vulnerability: string;
  products: string[];
  reason: string;
}

/** Applies a VEX document to findings, and records which statements matched nothing. */
export class VexEvaluator {
  private readonly byName: Map<string, VexStatement[]>;
  private readonly index: VexIndex;
  private readonly seenNames = new Set<string>();
  private readonly used = new Set<VexStatement>();
  private readonly unmatchedReasons = new Map<VexStatement, string>();

  constructor(
    private readonly statements: readonly VexStatement[],
    private readonly uploader?: string,
  ) {
    this.byName = groupByEach(statements, ({ names }) => names);
    this.index = new VexIndex(statements);
  }

  /** The vulnerability ids that the document mentions, in upper case. */
  get names(): string[] {
    return [...this.byName.keys()];
  }

  /** The decision that the finding should have. One that a person made is never replaced. */
  decide(
    finding: VexSubject,
    asset: Asset,
    { intel, now }: Pick<EvaluationContext, 'intel' | 'now'>,
  ): Decision | null {
    const { cveIds, aliases, rule } = finding.details;
    const held = finding.handling.decision;
    const otherNames = [rule, ...aliases].map((name) => name.toUpperCase());
    // An alias stands for the whole finding only where that is one flaw.
    const flaws = cveIds.length > 1 ? cveIds.map((id) => [id]) : [[...cveIds, ...otherNames]];
    if (![...cveIds, ...otherNames].some((name) => this.byName.has(name))) return held;
    for (const statement of cveIds.length > 1 ? this.newlyAbout(otherNames, cveIds.join()) : []) {
      if (!statement.names.some((name) => cveIds.includes(name)))
        this.noteMismatch(statement, 'Its finding has several CVEs, and the statement names none of them.');
    }
    const parts = partsOf(asset, finding);
    const verdicts = flaws.map((names) => parts.map((part) => this.latestAbout(names, asset, part)));
    const given = distinct(verdicts.flat().filter((verdict) => verdict !== undefined));
    const [first] = given;
    if (!first) return held;

    const leaveUnchanged = (why: string): Decision | null => {
      for (const statement of given) this.unmatchedReasons.set(statement, why);
      return held;
    };
    if (given.some(({ status }) => status === 'affected' || status === 'under_investigation')) {
      for (const statement of given) this.used.add(statement);
      return held?.source === 'vex' ? null : held;
    }
    if (verdicts.some((ofFlaw) => ofFlaw.every((verdict) => verdict === undefined)))
      return leaveUnchanged('Its finding has other CVEs, which the document does not clear.');
    const uncleared = parts.find((_, at) => verdicts.some((ofFlaw) => ofFlaw[at] === undefined));
    if (uncleared)
      return leaveUnchanged(`Its finding is also in ${uncleared.name}, which the document does not clear.`);
    const outdated = (id: string): VexStatement[] => {
      const listedOn = intel.signals.get(id)?.kev?.dateAdded ?? '';
      const ofFlaw = verdicts[flaws.findIndex((names) => names.includes(id))] ?? [];
      return ofFlaw.flatMap((one) => (one?.madeAt && one.madeAt.slice(0, 10) < listedOn ? one : []));
    };
    const newlyListed = finding.kevCveIds.find((id) => outdated(id).length > 0);
    if (newlyListed) {
      leaveUnchanged(`${newlyListed} entered KEV after another statement about its finding was made.`);
      for (const statement of outdated(newlyListed))
        this.unmatchedReasons.set(statement, `${newlyListed} entered KEV after the statement was made.`);
      return held;
    }

    for (const statement of given) this.used.add(statement);
    const reason = distinct(given.map(reasonOf)).join(' ');
    if (held?.source === 'user' || (held?.source === 'vex' && held.reason === reason)) return held;
    return {
      state: 'dismissed',
      reason,
      justification: first.justification,
      decidedAt: now,
      ...(this.uploader !== undefined && { decidedBy: this.uploader }),
      expiresAt: null,
      source: 'vex',
      exceptionId: null,
      knownKevIds: finding.kevCveIds,
    };
  }

  unmatched(): UnmatchedStatement[] {
    return this.statements
      .filter((statement) => !this.used.has(statement))
      .map((statement) => ({
        statement: statement.number,
        vulnerability: statement.names[0] ?? '',
        products: distinct(statement.products.map(({ id }) => id)),
        reason: this.unmatchedReasons.get(statement) ?? 'No open finding has this vulnerability.',
      }));
  }

  /** The statements about these ids, but only the first time that each id comes up in this `context`. */
  private newlyAbout(names: string[], context = ''): VexStatement[] {
    return names.flatMap((name) => {
      const [statements, key] = [this.byName.get(name), `${name} ${context}`];
      if (!statements || this.seenNames.has(key)) return [];
      this.seenNames.add(key);
      return statements;
    });
  }

  private latestAbout(names: string[], asset: Asset, part: FindingPart): VexStatement | undefined {
    for (const statement of this.newlyAbout(names)) this.noteMismatch(statement, NOT_IN_PRODUCTS);
    const covering = this.index.candidates(names, asset).flatMap(([statement, products]) => {
      const match = part.match(products);
      if (typeof match === 'object') this.noteMismatch(statement, match.mismatch);
      return match === true ? statement : [];
    });
    covering.sort((a, b) => compareText(a.madeAt ?? '', b.madeAt ?? '') || a.number - b.number);
    for (const earlier of covering.slice(0, -1))
      this.unmatchedReasons.set(earlier, 'A later statement replaces it.');
    return covering.at(-1);
  }

  /** Keeps the most specific reason why a statement did not match. */
  private noteMismatch(statement: VexStatement, reason: string): void {
    if ((this.unmatchedReasons.get(statement) ?? NOT_IN_PRODUCTS) === NOT_IN_PRODUCTS)
      this.unmatchedReasons.set(statement, reason);
  }
}

function reasonOf({ note, justification, status }: VexStatement): string {
  return note ?? `VEX says ${(justification ?? status).replaceAll('_', ' ')}.`;
}
