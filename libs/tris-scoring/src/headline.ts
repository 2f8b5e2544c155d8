import { isRaisedByScanner, isRejected, scoresZero } from './baseline';
import { checkInput } from './check-input';
import { detectionFact, isDecidedByDetection } from './detection-wording';
import { score } from './score';
import type { AssetContext, Signals } from './types';
import { capitalised, EXPLOIT_WORDS, finderOf, percent, present } from './wording';

const MAX_LENGTH = 45;

/** The most important facts, short enough for a table's column. */
export function headline(signals: Signals, context: AssetContext = {}): string {
  checkInput(signals, context);
  if (scoresZero(signals)) return 'Rejected CVE';
  const [first, ...others] = factsOf(signals);
  const shown = detectionFact(signals);
  const [lead, ...details] = present(
    isDecidedByDetection(signals) ? [shown, first, ...others] : [first, shown, ...others],
  );
  const line = present([contextFact(signals, context), ...details]).reduce((text, fact) => {
    const longer = `${text}; ${fact}`;
    return longer.length <= MAX_LENGTH ? longer : text;
  }, lead ?? '');
  return capitalised(line);
}

function factsOf(signals: Signals): string[] {
  const { cveId, epss, exploit, ransomware } = signals;
  const exploited = exploitedFact(signals);
  const forecast = epss && `EPSS ${percent(epss.score)}`;
  if (isRejected(signals) || isRaisedByScanner(signals))
    return present([ratingFact({ ...signals, cvss: null }), forecast]);
  const evidence = present([ransomware && 'ransomware', exploit && EXPLOIT_WORDS[exploit.maturity]]);
  if (exploited || forecast) return present([exploited, forecast, ...evidence, ratingFact(signals)]);
  const missing = signals.cvss || evidence.length > 0 ? 'no EPSS' : 'no intelligence';
  return [ratingFact(signals), ...evidence, cveId ? missing : 'no CVE'];
}

function exploitedFact({ kev, exploitedReports, ssvcExploitation }: Signals): string | null {
  if (kev) return `in KEV since ${kev.dateAdded}`;
  const report = exploitedReports?.[0];
  if (report) return `exploited, per ${report.source}`;
  return ssvcExploitation === 'active' ? 'actively exploited' : null;
}

function ratingFact(signals: Signals): string {
  const { cvss, scanner } = signals;
  if (cvss) return `CVSS ${cvss.score.toFixed(1)}`;
  if (!scanner) return 'not rated';
  return `${finderOf(signals)} rates it ${scanner.severity}`;
}

/** Context earns a place only when it changes the band. */
function contextFact(signals: Signals, context: AssetContext): string | null {
  const baseline = score(signals);
  const { band, exact, layers } = score(signals, context);
  if (band === baseline.band) return null;
  if (exact > baseline.exact) {
    if (layers.business > layers.exposure) return 'important asset';
    return context.internet_facing ? 'internet-facing' : 'reachable';
  }
  if (layers.business < layers.exposure) return 'minor asset';
  if (context.reachable === false) return 'not reachable';
  return context.compensating_controls ? 'mitigated' : 'internal only';
}
