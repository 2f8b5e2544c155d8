import { asArray, asObject, asTexts, at } from '@trisage/text-streams';
import { label, prose } from '../../common/texts';
import { cwesOf, textOf } from './fields';
import type { SarifResult } from './result';

export interface SarifRule {
  id: string | null;
  otherIds: string[];
  name: string | null;
  title: string | null;
  description: string | null;
  help: string | null;
  level: string | null;
  /** A score, or a word. */
  securitySeverity: string | null;
  tags: string[];
  cweIds: string[];
  purl: string | null;
  fixedVersion: string | null;
  messageStrings: ReadonlyMap<string, string | null>;
}

const UNKNOWN_RULE = readRule(null);

/** The rules of a tool and of its extensions. */
export class RuleIndex {
  /** The driver's, then each extension's. */
  private readonly lists: SarifRule[][];
  private readonly byId: Map<string | null, SarifRule>;

  constructor(tool: unknown, version1Rules: unknown) {
    const driverRules = at(tool, 'driver', 'rules') ?? Object.values(asObject(version1Rules) ?? {});
    const extensionRules = asArray(at(tool, 'extensions')).map((extension) => at(extension, 'rules'));
    this.lists = [driverRules, ...extensionRules].map((rules) => asArray(rules).map(readRule));
    this.byId = new Map(
      this.lists
        .flat()
        .reverse()
        .map((rule) => [rule.id, rule]),
    );
  }

  /** The index tells apart rules that share an id, but some tools write a wrong one. */
  ruleOf({ ruleId, ruleIndex, extensionIndex }: SarifResult): SarifRule {
    const indexed = this.lists[(extensionIndex ?? -1) + 1]?.[ruleIndex ?? -1];
    if (ruleId === null || indexed?.id === ruleId) return indexed ?? UNKNOWN_RULE;
    // `CA5350/md5` is a case of the rule `CA5350`.
    return this.byId.get(ruleId) ?? this.byId.get(ruleId.replace(/\/[^/]*$/, '')) ?? UNKNOWN_RULE;
  }
}

function readRule(rule: unknown): SarifRule {
  const properties = at(rule, 'properties');
  const fixedVersion = label(at(properties, 'fixed_version'));
  return {
    id: label(at(rule, 'id')),
    otherIds: labelsOf(at(rule, 'deprecatedIds')),
    name: label(at(rule, 'name')),
    title: label(textOf(at(rule, 'shortDescription'))),
    description: prose(textOf(at(rule, 'fullDescription'))),
    help: prose(textOf(at(rule, 'help'))),
    level: label(at(rule, 'defaultConfiguration', 'level') ?? at(rule, 'defaultLevel')),
    securitySeverity: label(at(properties, 'security-severity')),
    tags: labelsOf(at(properties, 'tags')),
    cweIds: cwesOf(rule),
    purl: label(asTexts(at(properties, 'purls'))[0]),
    fixedVersion: fixedVersion === 'not fixed' ? null : fixedVersion,
    messageStrings: new Map(
      Object.entries(asObject(at(rule, 'messageStrings')) ?? {}).map(([id, message]) => [
        id,
        prose(textOf(message)),
      ]),
    ),
  };
}

function labelsOf(list: unknown): string[] {
  return asArray(list).flatMap((text) => label(text) ?? []);
}
