import { compareText, distinct, groupBy } from '@trisage/collections';
import type { Asset } from '../assets/asset';
import type { Circumstances } from '../findings/finding';
import type { Decision } from './decision';
import type { VexStatement } from './vex-document';
import { coversFinding, type VexSubject } from './vex-products';

export interface UnmatchedStatement {
  statement: number;
  vulnerability: string;
  products: string[];
  reason: string;
}

/** Judges findings against a VEX document, and remembers which statements found no use. */
export class VexJudge {
  private readonly byName: Map<string, { statement: VexStatement }[]>;
  private readonly used = new Set<VexStatement>();
  private readonly obstacles = new Map<VexStatement, string>();

  constructor(private readonly statements: readonly VexStatement[]) {
    const named = statements.flatMap((statement) => statement.names.map((name) => ({ name, statement })));
    this.byName = groupBy(named, ({ name }) => name);
  }

  /** The upper-case ids that the document speaks of. */
  get names(): string[] {
    return [...this.byName.keys()];
  }

  /** The decision that the finding should have. One that a person made is never replaced. */
  decide(
    finding: VexSubject,
    asset: Asset,
    { intel, now }: Pick<Circumstances, 'intel' | 'now'>,
  ): Decision | null {
    const { cveIds, aliases, rule } = finding.details;
    const held = finding.handling.decision;
    const otherNames = [rule, ...aliases].map((name) => name.toUpperCase());
    // An alias stands for the whole finding only where that is one flaw.
    const flaws = cveIds.length > 1 ? cveIds.map((id) => [id]) : [[...cveIds, ...otherNames]];
    const verdicts = flaws.map((names) => this.latestAbout(names, finding, asset));
    const given = distinct(verdicts.filter((verdict) => verdict !== undefined));
    const [first] = given;
    if (!first) return held;

    const hinder = (obstacle: string): Decision | null => {
      for (const statement of given) this.obstacles.set(statement, obstacle);
      return held;
    };
    if (given.some(({ status }) => status === 'affected' || status === 'under_investigation')) {
      for (const statement of given) this.used.add(statement);
      return held?.source === 'vex' ? null : held;
    }
    if (verdicts.includes(undefined))
      return hinder('Its finding has other CVEs, which the document does not clear.');
    const newlyListed = finding.kevCveIds.find((id) => {
      const madeAt = verdicts[flaws.findIndex((names) => names.includes(id))]?.madeAt;
      return madeAt && madeAt.slice(0, 10) < (intel.signals.get(id)?.kev?.dateAdded ?? '');
    });
    if (newlyListed) return hinder(`${newlyListed} entered KEV after the statement was made.`);

    for (const statement of given) this.used.add(statement);
    const reason = distinct(given.map(reasonOf)).join(' ');
    if (held?.source === 'user' || (held?.source === 'vex' && held.reason === reason)) return held;
    return {
      state: 'dismissed',
      reason,
      justification: first.justification,
      decidedAt: now,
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
        reason: this.obstacles.get(statement) ?? 'No open finding has this vulnerability.',
      }));
  }

  private latestAbout(names: string[], finding: VexSubject, asset: Asset): VexStatement | undefined {
    const about = distinct(
      names.flatMap((name) => this.byName.get(name) ?? []).map(({ statement }) => statement),
    );
    const covering = about.filter(({ products }) => coversFinding(products, asset, finding));
    for (const statement of about) {
      if (!this.obstacles.has(statement))
        this.obstacles.set(statement, 'No finding of this vulnerability is in its products.');
    }
    covering.sort((a, b) => compareText(a.madeAt ?? '', b.madeAt ?? '') || a.number - b.number);
    for (const earlier of covering.slice(0, -1))
      this.obstacles.set(earlier, 'A later statement replaces it.');
    return covering.at(-1);
  }
}

function reasonOf({ note, justification, status }: VexStatement): string {
  return note ?? `VEX says ${(justification ?? status).replaceAll('_', ' ')}.`;
}
