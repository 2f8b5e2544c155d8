import { asArray, at } from '@trisage/text-streams';
import { architectureOf } from '../../common/extent';
import { parsePurl } from '../../common/purl';
import { label } from '../../common/texts';

const SYSTEM_PACKAGE = /^pkg:(?:deb|rpm|apk|alpm)\//;

/** One that speaks only of the dependency graph says nothing of what is installed. */
export function isIncompleteComposition(composition: unknown): boolean {
  const lists = (field: string): boolean => asArray(at(composition, field)).length > 0;
  const isOfGraph = lists('dependencies') && !lists('assemblies') && !lists('vulnerabilities');
  return !isOfGraph && label(at(composition, 'aggregate'))?.startsWith('incomplete') === true;
}

export function purlQualifier(purl: string | null, name: 'arch' | 'tag'): string | null {
  return label(parsePurl(purl)?.qualifiers.get(name));
}

/** The subject's own, else that of most of its system packages. */
export function architectureIn(subject: unknown, purls: readonly (string | null)[]): string | undefined {
  const counts = new Map<string, number>();
  for (const purl of purls) {
    const name = SYSTEM_PACKAGE.test(purl ?? '') ? architectureOf(purlQualifier(purl, 'arch')) : undefined;
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const [commonest] = [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || a.localeCompare(b));
  return architectureOf(purlQualifier(label(at(subject, 'purl')), 'arch')) ?? commonest?.[0];
}
