import { asArray, asNumber, asObjects, asText, asTexts } from '@trisage/text-streams';
import { at } from '../../common/json-at';
import { label, prose, solutionText } from '../../common/texts';
import { cwesOf, textOf } from './fields';

/** What is kept of a result until its run ends. Snippets and replacement texts are never read. */
export interface SarifResult {
  ruleId: string | null;
  ruleIndex: number | null;
  /** Which of the tool's extensions `ruleIndex` counts in. Null: the driver. */
  extensionIndex: number | null;
  level: string | null;
  message: string | null;
  messageId: string | null;
  messageArguments: string[];
  uri: string | null;
  artifactIndex: number | null;
  line: number | null;
  logicalName: string | null;
  cweIds: string[];
  fix: string | null;
  component: string | null;
  componentVersion: string | null;
}

const MAX_MESSAGE_CHARS = 1000;

export function reasonToLeaveOut(result: unknown): string | null {
  if ((asText(at(result, 'kind'))?.toLowerCase() ?? 'fail') !== 'fail')
    return 'Results left out for not being failures';
  if (at(result, 'baselineState') === 'absent') return 'Results left out for being absent since the baseline';
  const statuses = asObjects(at(result, 'suppressions')).map(
    (entry) => entry['status'] ?? entry['state'] ?? 'accepted',
  );
  const isSuppressed =
    (statuses.length > 0 && statuses.every((status) => status === 'accepted')) ||
    asTexts(at(result, 'suppressionStates')).length > 0;
  return isSuppressed ? 'Results left out for being suppressed' : null;
}

/** Null when nothing says what was found. */
export function readResult(result: unknown): SarifResult | null {
  const [location] = asArray(at(result, 'locations'));
  // `resultFile` is version 1, which the .NET compilers still write by default.
  const physical = at(location, 'physicalLocation') ?? at(location, 'resultFile');
  const file = at(physical, 'artifactLocation') ?? physical ?? at(result, 'analysisTarget');
  const [logical] = asArray(at(location, 'logicalLocations'));
  const [fix] = asArray(at(result, 'fixes'));
  const read: SarifResult = {
    ruleId: label(at(result, 'ruleId')) ?? label(at(result, 'rule', 'id')),
    ruleIndex: asNumber(at(result, 'ruleIndex') ?? at(result, 'rule', 'index')),
    extensionIndex: asNumber(at(result, 'rule', 'toolComponent', 'index')),
    level: label(at(result, 'level')),
    message: prose(textOf(at(result, 'message')), MAX_MESSAGE_CHARS),
    messageId: label(at(result, 'message', 'id')),
    messageArguments: asArray(at(result, 'message', 'arguments')).map((argument) => label(argument) ?? ''),
    uri: prose(at(file, 'uri')),
    artifactIndex: asNumber(at(file, 'index')),
    line: asNumber(at(physical, 'region', 'startLine')),
    logicalName: label(at(logical, 'fullyQualifiedName') ?? at(logical, 'name')),
    cweIds: cwesOf(result),
    fix: solutionText(textOf(at(fix, 'description'))),
    component: label(at(result, 'properties', 'component')),
    componentVersion: label(at(result, 'properties', 'componentVersion')),
  };
  return (read.ruleId ?? read.ruleIndex ?? read.message) === null ? null : read;
}
