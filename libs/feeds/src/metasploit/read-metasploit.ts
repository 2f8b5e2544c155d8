import { type ExploitMaturity, parseCveId } from '@trisage/cve-model';
import { asObject, asText, asTexts, type JsonObject, readJson } from '@trisage/text-streams';
import { encodePath, exploitReader, type IndexEntry } from '../exploits/exploit-reader';
import { parseDay } from '../files/days';
import { isJsonWith } from '../files/feed-text';
import { InvalidRecord } from '../files/tally';

/** By the start of a module's full name; the first match counts. Payloads and encoders match none. */
const MATURITIES: [RegExp, ExploitMaturity][] = [
  [/^auxiliary\/scanner\//, 'template'],
  // These crash a service, which shows the flaw but gains nothing from it.
  [/^auxiliary\/(dos|fuzzers)\//, 'poc'],
  // Other auxiliary and post modules carry out an attack; they only lack a payload. Zerologon's is one.
  [/^(exploit|auxiliary|post)\//, 'weaponised'],
];

function isMetasploit(head: string): boolean {
  return isJsonWith(head, /"fullname"\s*:\s*"(auxiliary|encoder|evasion|exploit|nop|payload|post)\\?\//);
}

/** Reads `modules_metadata_base.json`. */
export const readMetasploit = exploitReader('Metasploit module', isMetasploit, async (text, add) => {
  for await (const modules of readJson(text, { open: (path) => path.length === 0 })) {
    for (const { value, line } of modules) add(`line ${line}`, () => toEntry(asObject(value) ?? {}));
  }
});

function toEntry(module: JsonObject): IndexEntry | null {
  const fullName = asText(module['fullname']);
  if (!fullName) throw new InvalidRecord('the module has no "fullname"');
  const maturity = MATURITIES.find(([prefix]) => prefix.test(fullName))?.[1];
  const cveIds = asTexts(module['references']).flatMap((reference) => parseCveId(reference) ?? []);
  if (!maturity || cveIds.length === 0) return null;
  return {
    cveIds,
    latestDay: parseDay(module['mod_time']) ?? parseDay(module['disclosure_date']),
    reference: {
      source: 'metasploit',
      maturity,
      title: asText(module['name']),
      url: `https://www.rapid7.com/db/modules/${encodePath(fullName)}/`,
      // The index dates the flaw's disclosure and the module's last edit, but not the module's release.
      publishedOn: null,
    },
  };
}
