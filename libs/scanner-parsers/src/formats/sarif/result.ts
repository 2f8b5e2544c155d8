import { asArray, asNumber, asObjects, asText, asTexts, at } from '@trisage/text-streams';
import type { StatedSuppression } from '../../common/report-suppression';
import { label, prose, solutionText } from '../../common/texts';
import { cwesOf, textOf } from './fields';
import { fingerprintOf, type Place } from './hit';
import { readFileReference } from './paths';

/** What is kept of a result until its run ends. */
export interface SarifResult {
  ruleId: string | null;
  ruleIndex: number | null;
  /** Which of the tool's extensions `ruleIndex` counts in. Null: the driver. */
  extensionIndex: number | null;
  level: string | null;
  message: string | null;
  messageId: string | null;
  messageArguments: string[];
  /** Never empty. Some tools list a rule's separate hits as the locations of one result. */
  places: Place[];
  fingerprint: string | undefined;
  securitySeverity: string | null;
  stated: StatedSuppression | null;
  /** It was in the baseline, and is gone. */
  isAbsent: boolean;
  cweIds: string[];
  fix: string | null;
  component: string | null;
  componentVersion: string | null;
}

const MAX_MESSAGE_CHARS = 1000;
const MAX_CODE_CHARS = 500;

export function isFailure(result: unknown): boolean {
  return (asText(at(result, 'kind'))?.toLowerCase() ?? 'fail') === 'fail';
}

/** Null when nothing says what was found. */
export function readResult(result: unknown): SarifResult | null {
  const [location, ...others] = asArray(at(result, 'locations'));
  const first = readPlace(location, at(result, 'analysisTarget'));
  const more = others
    .map((other) => readPlace(other))
    .filter(({ file, artifactIndex }) => file ?? artifactIndex !== null);
  const places = new Map([first, ...more].map((place) => [JSON.stringify(place), place]));
  const [fix] = asArray(at(result, 'fixes'));
  const read: SarifResult = {
    ruleId: label(at(result, 'ruleId')) ?? label(at(result, 'rule', 'id')),
    ruleIndex: asNumber(at(result, 'ruleIndex') ?? at(result, 'rule', 'index')),
    extensionIndex: asNumber(at(result, 'rule', 'toolComponent', 'index')),
    level: label(at(result, 'level')),
    message: prose(textOf(at(result, 'message')), MAX_MESSAGE_CHARS),
    messageId: label(at(result, 'message', 'id')),
    messageArguments: asArray(at(result, 'message', 'arguments')).map((argument) => label(argument) ?? ''),
    places: [...places.values()],
    // A fingerprint of several places changes when one of them goes.
    fingerprint: places.size === 1 ? fingerprintOf(result, first) : undefined,
    securitySeverity: label(at(result, 'properties', 'security-severity')),
    stated: suppressionOf(result),
    isAbsent: at(result, 'baselineState') === 'absent',
    cweIds: cwesOf(result),
    fix: solutionText(textOf(at(fix, 'description'))),
    component: label(at(result, 'properties', 'component')),
    componentVersion: label(at(result, 'properties', 'componentVersion')),
  };
  return (read.ruleId ?? read.ruleIndex ?? read.message) === null ? null : read;
}

function readPlace(location: unknown, analysisTarget?: unknown): Place {
  // `resultFile` is version 1, which the .NET compilers still write by default.
  const physical = at(location, 'physicalLocation') ?? at(location, 'resultFile');
  const file = at(physical, 'artifactLocation') ?? physical ?? analysisTarget;
  const region = at(physical, 'region');
  const [logical] = asArray(at(location, 'logicalLocations'));
  return {
    file: readFileReference(file),
    artifactIndex: asNumber(at(file, 'index')),
    line: asNumber(at(region, 'startLine')),
    startColumn: asNumber(at(region, 'startColumn')),
    endColumn: asNumber(at(region, 'endColumn')),
    code: prose(asText(at(region, 'snippet', 'text'))?.replace(/\s/g, ''), MAX_CODE_CHARS),
    logicalName: label(at(logical, 'fullyQualifiedName') ?? at(logical, 'name')),
  };
}

/** A suppression that was rejected, or is under review, leaves the result open. */
function suppressionOf(result: unknown): StatedSuppression | null {
  if (asTexts(at(result, 'suppressionStates')).length > 0) return { called: 'suppressed' };
  const suppressions = asObjects(at(result, 'suppressions'));
  const isAccepted = suppressions.every(
    (entry) => (entry['status'] ?? entry['state'] ?? 'accepted') === 'accepted',
  );
  const entry = suppressions.find((one) => asText(one['justification'])) ?? suppressions[0];
  if (!entry || !isAccepted) return null;
  return {
    called: entry['kind'] === 'inSource' ? 'suppressed in the source' : 'suppressed',
    reason: prose(entry['justification']),
    // Snyk's category for a false positive.
    ...(at(entry, 'properties', 'category') === 'not-vulnerable' && { state: 'dismissed' }),
  };
}
