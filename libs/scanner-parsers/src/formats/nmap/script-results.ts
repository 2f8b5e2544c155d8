import type { XmlElement } from '@trisage/text-streams';
import { cveIdsIn } from '../../common/identifiers';
import { asCvssScore, type Cvss, severityOfWord } from '../../common/ratings';
import { label, prose } from '../../common/texts';
import type { Severity } from '../../types';
import { tablesIn, valueOf, valuesOf } from './tables';

/** What a script built on Nmap's `vulns` library concludes about one flaw. */
export interface ScriptResult extends Cvss {
  state: string;
  title: string | null;
  description: string | null;
  cveIds: string[];
  rating: Severity | null;
}

type Facts = Cvss & Pick<ScriptResult, 'rating'>;

const HEADING = /^[ \t]*(?:LIKELY |NOT )?VULNERABLE:[ \t]*$/m;
const SCORE = /CVSS\w{0,4}: *(\d+(?:\.\d)?)/;
const VECTOR = /\b(?:CVSS:\d\.\d\/)?AV:[A-Z](?:\/[A-Za-z]{1,3}:[A-Z]{1,3})+/;

/** Old versions write only text, and the risk factor is in the text even where there are tables. */
export function scriptResultsOf(script: XmlElement): ScriptResult[] {
  const sections = (script.attribute('output') ?? '').split(HEADING).map((section) => section.trim());
  const tables = [script, ...tablesIn(script)].filter((table) =>
    valueOf(table, 'state')?.includes('VULNERABLE'),
  );
  if (tables.length === 0) return sections.flatMap((section) => fromText(section) ?? []);
  // Of two sections with one title, the first counts.
  const byTitle = new Map(sections.toReversed().map((section) => [titleOf(section), factsIn(section)]));
  return tables.map((table) => fromTable(table, byTitle.get(valueOf(table, 'title')?.replace(/\s+/g, ' '))));
}

function factsIn(section: string): Facts {
  return {
    rating: severityOfWord(lineOf(section, 'Risk factor')?.split(' ')[0]),
    cvssScore: asCvssScore(SCORE.exec(section)?.[1]),
    cvssVector: label(VECTOR.exec(section)?.[0]),
  };
}

function fromTable(table: XmlElement, inText: Facts | undefined): ScriptResult {
  const scores = valuesOf(table, 'scores').join(' ');
  const score = /^\d+(?:\.\d)?/.exec(scores)?.[0];
  return {
    state: valueOf(table, 'state') ?? '',
    title: label(valueOf(table, 'title')),
    description: prose(valuesOf(table, 'description').join('\n')),
    cveIds: cvesOf([...valuesOf(table, 'ids'), table.attribute('key') ?? ''], valuesOf(table, 'refs')),
    rating: severityOfWord(valueOf(table, 'risk_factor')) ?? inText?.rating ?? null,
    cvssScore: asCvssScore(score ?? inText?.cvssScore),
    cvssVector: label(VECTOR.exec(scores)?.[0]) ?? inText?.cvssVector ?? null,
  };
}

function fromText(section: string): ScriptResult | null {
  const state = lineOf(section, 'State');
  if (!state?.includes('VULNERABLE')) return null;
  return {
    state,
    title: section.startsWith('State:') ? null : label(titleOf(section)),
    description: null,
    cveIds: cvesOf([lineOf(section, 'IDs') ?? ''], section.split('References:').slice(1)),
    ...factsIn(section),
  };
}

/** Some scripts, such as `ssl-heartbleed`, name their CVE only in a link. Several there may be other flaws. */
function cvesOf(ids: string[], references: string[]): string[] {
  const stated = cveIdsIn(ids);
  const linked = cveIdsIn(references);
  return stated.length === 0 && linked.length === 1 ? linked : stated;
}

function titleOf(section: string): string | undefined {
  return section.split('\n', 1)[0]?.replace(/\s+/g, ' ').trim();
}

function lineOf(section: string, name: string): string | null {
  return new RegExp(`^[ \\t]*${name}:(.*)`, 'm').exec(section)?.[1]?.trim() ?? null;
}
