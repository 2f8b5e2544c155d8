import type { Detection, DetectionMethod, FlawCategory } from '@trisage/cve-model';
import type { FormatId, ScannerFinding } from '../types';
import { type CategoryHints, categoryOf, type Described, isSevere } from './category';
import {
  SAYS_GOT_IN,
  SAYS_PROBED,
  SAYS_READ_ON_HOST,
  SAYS_VERSION_CHECK,
  SHOWN_WAYS_IN,
  UPDATE_TITLE,
  VERSION_TITLE,
} from './vocabulary';

/** What a format's own fields state, and the texts in which to look for the rest. */
export interface DetectionHints extends Omit<CategoryHints, 'isTested'>, Detection {
  /** The check's whole output. Only the conclusion is kept, because the output may hold a password. */
  output?: string | null;
  /** The method to assume when neither a field nor the texts tell one. */
  usualMethod?: DetectionMethod | null;
}

type Detectable = Described & Partial<Pick<ScannerFinding, 'description'>>;

const MAX_SEARCHED_CHARS = 2_000;
const CAN_BE_EXPLOITED: readonly (FlawCategory | null)[] = [
  'compromise',
  'credentials',
  'code_execution',
  'injection',
];
const PROBING_FORMATS: readonly FormatId[] = ['burp', 'zap', 'nuclei'];
const SOURCE_FORMATS: readonly FormatId[] = ['sarif', 'trivy'];

export function withDetection(finding: ScannerFinding, hints: DetectionHints): ScannerFinding {
  finding.detection = detectionOf(finding, hints);
  return finding;
}

/** Leaves out what is unknown, which keeps stored findings small. */
export function detectionOf(finding: Detectable, hints: DetectionHints): Detection {
  // Most of a network scan is inventory, which is not scored.
  if (finding.severity === 'info' && finding.cveIds.length === 0 && !finding.package && !hints.unrated)
    return {};
  const { category, method } = kindAndMethodOf(finding, hints);
  const { confidence, distroRating, fixState, unrated } = hints;
  return {
    ...(category && { category }),
    ...(method && { method }),
    ...(confidence && { confidence }),
    ...(distroRating && { distroRating }),
    ...(fixState && { fixState }),
    ...(unrated && { unrated }),
  };
}

/** The most that can be told of a finding that was stored without its detection. */
export function inferDetection(
  finding: Described & Pick<ScannerFinding, 'needsCredentials' | 'installedVersion'>,
  formats: readonly string[],
): Detection {
  const isFrom = (some: readonly string[]): boolean => formats.some((format) => some.includes(format));
  if (finding.package) return detectionOf(finding, { method: 'local' });
  if (isFrom(PROBING_FORMATS)) return detectionOf(finding, { usualMethod: 'probed' });
  if (isFrom(SOURCE_FORMATS) || finding.kind === 'misconfiguration')
    return detectionOf(finding, { method: 'source' });
  const method = finding.needsCredentials ? 'local' : null;
  return detectionOf(finding, { method, usualMethod: finding.installedVersion ? 'banner' : null });
}

function kindAndMethodOf(
  finding: Detectable,
  hints: DetectionHints,
): { category: FlawCategory | null; method: DetectionMethod | null } {
  if (hints.category !== undefined)
    return { category: hints.category, method: methodOf(finding, hints.category, hints) };
  const isTested = hints.method === 'probed' || hints.method === 'exploited';
  const category = categoryOf(finding, { ...hints, isTested });
  const said = hints.output?.slice(0, MAX_SEARCHED_CHARS) ?? '';
  const isFromOutside = !finding.package && hints.method !== 'local' && hints.method !== 'source';
  // A password that is built into a service, and that worked, is more than a leak.
  if (isFromOutside && category === 'secret' && finding.kind !== 'secret' && SAYS_GOT_IN.test(said))
    return { category: 'credentials', method: 'exploited' };
  if (isFromOutside && category === null && isSevere(finding)) {
    const shown = SHOWN_WAYS_IN.find(([, pattern]) => pattern.test(said))?.[0];
    if (shown) return { category: shown, method: shown === 'credentials' ? 'probed' : 'exploited' };
  }
  const method = methodOf(finding, category, hints);
  // A flaw in the code that checks passwords is a missing update. No password was seen.
  const isUpdate = category === 'credentials' && method === 'local' && SAYS_VERSION_CHECK.test(said);
  return { category: isUpdate ? null : category, method };
}

function methodOf(
  { title, description }: Detectable,
  category: FlawCategory | null,
  { method, output, usualMethod }: DetectionHints,
): DetectionMethod | null {
  if (method && method !== 'probed') return method;
  const said = output?.slice(0, MAX_SEARCHED_CHARS) ?? '';
  if (CAN_BE_EXPLOITED.includes(category) && SAYS_GOT_IN.test(said)) return 'exploited';
  if (method) return method;
  const isProbe = SAYS_PROBED.test(title);
  if ((UPDATE_TITLE.test(title) && !isProbe) || SAYS_READ_ON_HOST.test(said)) return 'local';
  if (
    VERSION_TITLE.test(title) ||
    SAYS_VERSION_CHECK.test(said) ||
    SAYS_VERSION_CHECK.test(description ?? '')
  )
    return 'banner';
  return isProbe ? 'probed' : (usualMethod ?? null);
}
