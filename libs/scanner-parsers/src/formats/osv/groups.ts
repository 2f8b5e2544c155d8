import { asObject, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';

/** The advisories of one package that describe one flaw. */
export interface AliasGroup {
  ids: string[];
  aliases: string[];
  maxSeverity: unknown;
  /** The distribution calls the flaw unimportant. */
  isUnimportant?: boolean;
  records: JsonObject[];
}

/** The report's own groups. Early versions wrote none, so a record outside them joins one by its aliases. */
export function aliasGroupsOf(entry: unknown): AliasGroup[] {
  const groups: AliasGroup[] = asObjects(at(entry, 'groups')).map((group) => ({
    ids: asTexts(group['ids']),
    aliases: asTexts(group['aliases']),
    maxSeverity: group['max_severity'],
    isUnimportant: isUnimportant(group['experimental_analysis'] ?? group['experimentalAnalysis']),
    records: [],
  }));
  const stated = new Map(groups.flatMap((group) => group.ids.map((id) => [id, group] as const)));
  const inferred = new Map<string, AliasGroup>();
  for (const record of asObjects(at(entry, 'vulnerabilities'))) {
    const [id] = asTexts(record['id']);
    const aliases = asTexts(record['aliases']);
    const names = id === undefined ? aliases : [id, ...aliases];
    let group = stated.get(id ?? '') ?? names.map((name) => inferred.get(name)).find(Boolean);
    if (!group) groups.push((group = { ids: [], aliases: [], maxSeverity: null, records: [] }));
    if (id !== undefined && !stated.has(id)) group.ids.push(id);
    group.records.push(record);
    for (const name of names) {
      group.aliases.push(name);
      inferred.set(name, group);
    }
  }
  return groups;
}

function isUnimportant(analysisById: unknown): boolean {
  const analyses = Object.values(asObject(analysisById) ?? {});
  return analyses.length > 0 && analyses.every((analysis) => at(analysis, 'unimportant') === true);
}
