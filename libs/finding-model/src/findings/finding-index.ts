import { getOrCreate } from '@trisage/collections';
import type { ScanSource } from '../reports/scan';
import type { Flaw } from '../reports/sighting';
import { type History, identityOf, isSameScanner } from './history';

const ADVISORY_ID = /^(CVE|GHSA|GO|RUSTSEC|PYSEC|OSV|GSD|MAL|BIT|HSEC|RSEC|PSF|NSWG)-/i;
const BY_TITLE = 'title:';

/** Stands in for a rule that another tool did not keep, until a scan shows the same title at the same location. */
export function ruleOfTitle(title: string): string {
  return BY_TITLE + title.toLowerCase();
}

export function isRuleOfTitle(rule: string): boolean {
  return rule.startsWith(BY_TITLE);
}

interface Entry {
  history: History;
  source: ScanSource;
  flaw: Flaw;
}

/** Tells which of an asset's findings a sighting belongs to. */
export class FindingIndex {
  private readonly byIdentity = new Map<string, History>();
  private readonly byFlawKey = new Map<string, Entry[]>();
  private readonly entries = new Map<History, Entry[]>();
  /** Built only for a migration. */
  private byTitle?: Map<string, History>;

  add(history: History, source: ScanSource, flaw: Flaw): void {
    this.byIdentity.set(identityOf(source, history.location, flaw.rule), history);
    const own = getOrCreate(this.entries, history, () => []);
    if (own.some((entry) => entry.flaw === flaw && isSameScanner(entry.source, source))) return;
    const entry = { history, source, flaw };
    own.push(entry);
    for (const key of flawKeys(history.location, flaw))
      getOrCreate(this.byFlawKey, key, () => []).push(entry);
  }

  find(source: ScanSource, location: string, flaw: Flaw): History | undefined {
    const known =
      this.byIdentity.get(identityOf(source, location, flaw.rule)) ??
      this.findByTitle(source, location, flaw);
    if (known) return known;
    for (const key of flawKeys(location, flaw)) {
      const same = this.byFlawKey
        .get(key)
        ?.find((entry) => this.mayJoin(entry.history, source, flaw) && isSameFlaw(entry.flaw, flaw));
      if (same) return same.history;
    }
    return undefined;
  }

  /** Joins a rule's stand-in with the rule, whichever came first. */
  private findByTitle(source: ScanSource, location: string, flaw: Flaw): History | undefined {
    const key = identityOf(source, location, ruleOfTitle(flaw.title));
    if (isRuleOfTitle(flaw.rule)) {
      this.byTitle ??= new Map(
        [...this.entries.values()]
          .flat()
          .map((entry) => [
            identityOf(entry.source, entry.history.location, ruleOfTitle(entry.flaw.title)),
            entry.history,
          ]),
      );
      return this.byTitle.get(key);
    }
    const history = this.byIdentity.get(key);
    const hasRule = (entry: Entry): boolean =>
      isSameScanner(entry.source, source) && !isRuleOfTitle(entry.flaw.rule);
    return history && this.entries.get(history)?.some(hasRule) ? undefined : history;
  }

  /** Two rules of one scanner are two findings, unless both are just names of one advisory. */
  private mayJoin(history: History, source: ScanSource, flaw: Flaw): boolean {
    return (this.entries.get(history) ?? []).every(
      (entry) => !isSameScanner(entry.source, source) || (isAdvisory(entry.flaw) && isAdvisory(flaw)),
    );
  }
}

/** Whether the rule is a public advisory's id, rather than one scanner's own. */
export function isAdvisory({ rule, aliases, cveIds }: Pick<Flaw, 'rule' | 'aliases' | 'cveIds'>): boolean {
  return (ADVISORY_ID.test(rule) && !rule.includes(' ')) || aliases.includes(rule) || cveIds.includes(rule);
}

export function flawKeys(location: string, flaw: Flaw): string[] {
  const names = [...(flaw.cveIds.length > 0 ? [flaw.cveIds.join()] : []), ...flaw.aliases];
  if (isAdvisory(flaw) && !names.includes(flaw.rule)) names.push(flaw.rule);
  return names.map((name) => `${location}\0${name.toUpperCase()}`);
}

/** For flaws that share an id. A distribution's advisory covers many CVEs, so the CVEs decide if both have them. */
function isSameFlaw(a: Flaw, b: Flaw): boolean {
  return a.cveIds.length === 0 || b.cveIds.length === 0 || a.cveIds.join() === b.cveIds.join();
}
