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
}

const MAX_SUMMARY_CHARS = 300;
const MAX_REMEMBERED = 5_000;

const ROWS = CATEGORY_TERMS.map(({ category, words, families, cwes }) => ({
  category,
  words: new RegExp(`(?<!\\w)(?:${words.join('|')})(?!\\w)`, 'i'),
  families,
  cweIds: cwes.map((number) => `CWE-${number}`),
}));

// A report repeats each check's texts for every host.
const categoriesByText = new Map<string, FlawCategory | null>();

/** What kind of flaw a finding is, going by its title, then its summary, its family and its CWEs. */
export function categoryOf(
  finding: Described,
  { summary, families = [] }: CategoryHints,
): FlawCategory | null {
  if (finding.kind === 'secret') return 'secret';
  if (finding.package) return packageCategory(finding, finding.package.name);

  const titled = categoryOfText(finding.title);
  if (titled) return titled;
  // The rest is weaker evidence, which only a high rating bears out.
  const isSevere = finding.severity === 'high' || finding.severity === 'critical';
  const summarised = isSevere && summary ? categoryOfText(summary.slice(0, MAX_SUMMARY_CHARS)) : null;
  if (summarised && summarised !== 'hygiene') return summarised;
  const names = isSevere ? families.map((family) => family?.toLowerCase()) : [];
  // A check for many CVEs lists the weaknesses of them all.
  const cweIds = finding.cveIds.length > 1 ? [] : finding.cweIds;
  const row =
    ROWS.find((terms) => terms.families.some((family) => names.includes(family))) ??
    ROWS.find(
      (terms) =>
        (terms.category !== 'hygiene') === isSevere && terms.cweIds.some((id) => cweIds.includes(id)),
    );
  return row?.category ?? null;
}

/** An advisory's title tells what the flaw could do somewhere, not what it does here, so it is not read. */
function packageCategory({ rule, aliases, cweIds }: Described, name: string): FlawCategory | null {
  if (KERNEL_HEADER_PACKAGES.test(name)) return 'kernel_headers';
  const isMalware = [rule, ...aliases].some((id) => id.startsWith('MAL-')) || cweIds.includes('CWE-506');
  return isMalware ? 'compromise' : null;
}

function categoryOfText(text: string): FlawCategory | null {
  let category = categoriesByText.get(text);
  if (category === undefined) {
    if (categoriesByText.size >= MAX_REMEMBERED) categoriesByText.clear();
    category = ROWS.find(({ words }) => words.test(text))?.category ?? null;
    // A missing update is no weak setting, though its title may name one.
    const isSetting = category === 'hygiene' || category === 'credentials';
    if (isSetting && (VERSION_TITLE.test(text) || UPDATE_TITLE.test(text))) category = null;
    categoriesByText.set(text, category);
  }
  return category;
}
