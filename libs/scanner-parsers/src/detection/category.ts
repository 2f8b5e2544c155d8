import { memoize } from '@trisage/collections';
import type { FlawCategory } from '@trisage/cve-model';
import type { ScannerFinding } from '../types';
import { CATEGORY_TERMS, KERNEL_HEADER_PACKAGES, UPDATE_TITLE, VERSION_TITLE } from './vocabulary';

export type Described = Pick<
  ScannerFinding,
  'rule' | 'kind' | 'title' | 'severity' | 'cveIds' | 'aliases' | 'cweIds' | 'package'
>;

export interface CategoryHints {
  /** The check's one-line summary. */
  summary?: string | null;
  /** Its plugin family, or its tags. */
  families?: readonly (string | null)[];
  /** The format says that the check tried the attack, so a version in its title is only a label. */
  isTested?: boolean;
}

const MAX_SUMMARY_CHARS = 300;

const wholeWords = (pattern: string): RegExp => new RegExp(`(?<!\\w)(?:${pattern})(?!\\w)`, 'i');

const ROWS = CATEGORY_TERMS.map(({ category, words, unless, families, cwes }) => ({
  category,
  words: wholeWords(words.join('|')),
  unless: unless === undefined ? null : wholeWords(unless),
  families,
  cweIds: cwes.map((number) => `CWE-${number}`),
}));

// A report repeats each check's texts for every host.
const categoryOfText = memoize(
  (text: string) =>
    ROWS.find(({ words, unless }) => words.test(text) && !unless?.test(text))?.category ?? null,
);

/** What kind of flaw a finding is, going by its title, then its summary, its family and its CWEs. */
export function categoryOf(
  finding: Described,
  { summary, families = [], isTested = false }: CategoryHints,
): FlawCategory | null {
  if (finding.kind === 'secret') return 'secret';
  if (finding.package) return packageCategory(finding, finding.package.name);

  const titled = categoryOfText(finding.title);
  // A missing update is no weak setting, though its title may name one.
  const isSetting = titled === 'hygiene' || (titled === 'credentials' && !isTested);
  if (titled && !(isSetting && isAboutUpdate(finding.title))) return titled;
  // The rest is weaker evidence, which only a high rating bears out.
  const severe = isSevere(finding);
  const summarised = severe && summary ? categoryOfText(summary.slice(0, MAX_SUMMARY_CHARS)) : null;
  if (summarised && summarised !== 'hygiene') return summarised;
  const names = severe ? families.map((family) => family?.toLowerCase()) : [];
  // A check for many CVEs lists the weaknesses of them all.
  const cweIds = finding.cveIds.length > 1 ? [] : finding.cweIds;
  const row =
    ROWS.find((terms) => terms.families.some((family) => names.includes(family))) ??
    ROWS.find(
      (terms) => (terms.category !== 'hygiene') === severe && terms.cweIds.some((id) => cweIds.includes(id)),
    );
  return row?.category ?? null;
}

/** An advisory's title tells what the flaw could do somewhere, not what it does here, so it is not read. */
function packageCategory({ rule, aliases, cweIds }: Described, name: string): FlawCategory | null {
  if (KERNEL_HEADER_PACKAGES.test(name)) return 'kernel_headers';
  const isMalware = [rule, ...aliases].some((id) => id.startsWith('MAL-')) || cweIds.includes('CWE-506');
  return isMalware ? 'compromise' : null;
}

export function isSevere({ severity }: Described): boolean {
  return severity === 'high' || severity === 'critical';
}

function isAboutUpdate(title: string): boolean {
  return VERSION_TITLE.test(title) || UPDATE_TITLE.test(title);
}
