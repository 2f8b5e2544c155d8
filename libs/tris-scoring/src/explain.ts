import { BAND_MINIMUMS, bandOf } from './bands';
import { isRaisedByScanner, isRejected, scoresZero } from './baseline';
import { checkInput } from './check-input';
import { detectionClause, isDecidedByDetection } from './detection-wording';
import { agePoints, isEpssRising, yearOf } from './layers/temporal';
import { ASSUMED_RATING } from './rating';
import { leastInContext, score } from './score';
import type { AssetContext, Signals } from './types';
import { EXPLOIT_WORDS, finderOf, listed, percent, present, severityWord, uncapitalised } from './wording';

const NAMED_ACTORS = 2;
const NOTABLE_AGE_POINTS = 2;

/** Two or three sentences: the deciding fact, the flaw and its exploits, and what the context did. */
export function explain(signals: Signals, context: AssetContext = {}): string {
  const subject = signals.cveId ?? 'This finding';
  checkInput(signals, context);
  if (scoresZero(signals)) return `${subject} was rejected and is not a valid CVE. It scores 0.`;
  const threat = `${subject} ${threatClause(signals)}`;
  const flaw = [ratingClause(signals), ...evidenceClauses(signals)].join('; ');
  const shown = detectionClause(signals);
  // What the scanner showed comes first, unless a listing decides the score.
  const sentences = !shown
    ? [threat, flaw]
    : isDecidedByDetection(signals)
      ? [shown, signals.cveId ? `${threat}; ${uncapitalised(flaw)}` : flaw]
      : [threat, `${flaw}; ${uncapitalised(shown)}`];
  return present([...sentences, contextClause(signals, context)])
    .map((sentence) => `${sentence}.`)
    .join(' ');
}

function threatClause(signals: Signals): string {
  const { cveId, epss } = signals;
  if (isRejected(signals)) return 'was rejected and is not a valid CVE';
  const exploited = exploitedClause(signals);
  const forecast = forecastClause(signals);
  if (exploited) return `${exploited}, and ${forecast ?? 'has no EPSS score'}`;
  if (epss) return `${forecast}${ageClause(signals)}`;
  return cveId
    ? 'has no EPSS score and no known KEV listing, so its threat is assumed from its severity'
    : 'names no CVE, so there is no threat intelligence to look up';
}

function exploitedClause({ kev, exploitedReports, ssvcExploitation }: Signals): string | null {
  if (kev) return `has been in CISA's Known Exploited Vulnerabilities (KEV) catalog since ${kev.dateAdded}`;
  const reports = exploitedReports?.map(({ source, dateAdded }) => `${source} (since ${dateAdded})`) ?? [];
  if (reports.length > 0) return `is exploited according to ${listed(reports)}`;
  return ssvcExploitation === 'active' ? "is actively exploited according to CISA's SSVC assessment" : null;
}

function forecastClause(signals: Signals): string | null {
  const { epss, earlierEpss } = signals;
  if (!epss) return null;
  const source = present([
    epss.day ? `EPSS of ${epss.day}` : 'EPSS',
    earlierEpss && isEpssRising(signals) && `up from ${percent(earlierEpss.score)} on ${earlierEpss.day}`,
  ]);
  return `has a 30-day chance of exploitation of ${percent(epss.score)} (${source.join(', ')})`;
}

function ageClause(signals: Signals): string {
  const points = agePoints(signals);
  if (Math.abs(points) < NOTABLE_AGE_POINTS) return '';
  const { publishedOn, cveId } = signals;
  const basis = publishedOn
    ? `published ${publishedOn}`
    : `going by the year ${yearOf(cveId ?? '')} in its id`;
  return points > 0
    ? `, which counts for more because it is recent (${basis})`
    : `, which counts for less because of its age (${basis})`;
}

function ratingClause(signals: Signals): string {
  const { cveId, cvss, scanner } = signals;
  const own = cvss && `Its CVSS score is ${cvss.score.toFixed(1)}`;
  if (!scanner) return own ?? `It has no CVSS score, so ${ASSUMED_RATING} is assumed`;
  const quoted = scanner.cvssScore ? ` (CVSS ${scanner.cvssScore.toFixed(1)})` : '';
  const rating = `${severityWord(scanner.severity)}${quoted}`;
  if (isRejected(signals) || isRaisedByScanner(signals))
    return `The ${finderOf(signals)} rates the finding ${rating}, which counts for more than the CVE does`;
  if (own) return own;
  return cveId
    ? `The catalog has no CVSS score for it, so the ${finderOf(signals)}'s rating of ${rating} stands in`
    : `The ${finderOf(signals)} rates it ${rating}`;
}

function evidenceClauses(signals: Signals): string[] {
  const { exploit, ssvcExploitation } = signals;
  return present([
    exploit && `a ${EXPLOIT_WORDS[exploit.maturity]} is public (${exploit.source})`,
    !exploit && ssvcExploitation === 'poc' && 'CISA reports a proof of concept',
    useClause(signals),
    derivedClause(signals),
  ]);
}

function useClause({ actors, ransomware }: Signals): string | null {
  const uses = present([
    actors && actors.length > 0 && `by ${actorList(actors)}`,
    ransomware && 'in ransomware campaigns',
  ]);
  return uses.length > 0 ? `it has been used ${uses.join(', and ')}` : null;
}

function actorList(actors: readonly string[]): string {
  const others = actors.length - NAMED_ACTORS;
  // One more name is no longer than "1 other actor".
  return listed(others > 1 ? [...actors.slice(0, NAMED_ACTORS), `${others} other actors`] : actors);
}

function derivedClause({ wormable, chainRole }: Signals): string | null {
  const traits = present([
    wormable && 'wormable',
    chainRole === 'entry' && 'able to open an attack chain',
    chainRole === 'escalation' && 'able to raise privileges in an attack chain',
  ]);
  return traits.length > 0 ? `it appears ${listed(traits)} (derived from its record, not observed)` : null;
}

function contextClause(signals: Signals, context: AssetContext): string | null {
  const facts = contextFacts(context);
  if (facts.length === 0) return null;
  const before = score(signals).score;
  const after = score(signals, context).score;
  const effect =
    after === before
      ? `leaves the score at ${after}`
      : `${after > before ? 'raises' : 'lowers'} the score from ${before} to ${after}`;
  const least = leastInContext(signals);
  const isHeld = least > 0 && after < before && after < least + BAND_MINIMUMS.ACT - BAND_MINIMUMS.ATTEND;
  const what = signals.kev ? 'a KEV entry' : 'such a finding';
  const held = isHeld ? `; ${what} never falls below ${bandOf(least)}` : '';
  return `The asset's context (${facts.join(', ')}) ${effect}${held}`;
}

function contextFacts(context: AssetContext): string[] {
  const either = (flag: boolean | undefined, yes: string, no: string): string | false =>
    flag != null && (flag ? yes : no);
  return present([
    either(context.internet_facing, 'internet-facing', 'not internet-facing'),
    either(context.reachable, 'reachable', 'not reachable'),
    either(context.compensating_controls, 'compensating controls', 'no compensating controls'),
    context.asset_criticality && `criticality ${context.asset_criticality}`,
    context.business_impact && `business impact ${context.business_impact}`,
    context.data_classification && `${context.data_classification} data`,
  ]);
}
