import { text as readAll } from 'node:stream/consumers';
import { nameKey, SOURCES, type UseClaim } from '@trisage/actor-intel';
import { findCveIds } from '@trisage/cve-model';
import { asText, asTexts, InputError, plainName, quoted } from '@trisage/text-streams';
import { baseNameOf } from '../files/feed-files';
import { InvalidRecord } from '../files/tally';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { linksIn, withoutLinks, withPlainCveIds } from '../knowledge/prose';
import type { Nickname } from '../types';

const HEADER = /^[ \t]*\|(?=.*\|\s*CVE)(?=.*\|\s*Ransomware Group)/im;
const RULE = /^[|\s:-]+$/;

const MATRIX_PAGE = 'https://github.com/BushidoUK/Ransomware-Vulnerability-Matrix';

/** Reads one Markdown page of the Ransomware Vulnerability Matrix. */
export const readRansomware = knowledgeReader({
  fileName: 'ransomware table',
  detect: (head) => HEADER.test(head),
  async parse(text, tally, file) {
    const page = await readAll(text);
    const lines = page.split(/\r\n?|\n/).map((line) => line.trim());
    const claims: UseClaim[] = [];
    const nicknames: Nickname[] = [];
    let header: string[] = [];
    for (const [index, line] of lines.entries()) {
      const place = `line ${index + 1}`;
      if (HEADER.test(line)) header = cellsOf(line).map(plainName);
      else if (line.startsWith('#')) header = [];
      else if (header.length > 0 && line.startsWith('|') && !RULE.test(line)) {
        if (index === lines.length - 1 && isCutShort(line, header))
          throw new InputError('the last row is cut short', place);
        claims.push(...(tally.take(place, () => claimsOfRow(line, header)) ?? []));
        nicknames.push(...nicknamesIn(cellOf(cellsOf(line), header, 'cve')));
      }
    }
    tally.assertSomeUsed('row of a ransomware table');
    // The title, unlike the file's name, survives a download and a renaming.
    const key = asText(/^#{1,2} +(.+)/m.exec(page)?.[1]) ?? baseNameOf(file.name);
    return [{ key, version: null, day: null, entries: claims.length, knowledge: { claims, nicknames } }];
  },
});

function cellsOf(line: string): string[] {
  return line
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

function cellOf(cells: string[], header: string[], name: string): string {
  return cells[header.findIndex((title) => title.startsWith(name))] ?? '';
}

/** In `CVE-1 & CVE-2 ("Name")`, the name is that of all the ids since the name before it. */
function nicknamesIn(cell: string): Nickname[] {
  const parts = withPlainCveIds(cell).split(/\(["“]([^"”]{1,60})["”]\)/);
  return parts.flatMap((name, at) =>
    at % 2 === 1 ? findCveIds(parts[at - 1] ?? '').map((cveId) => ({ name, cveId })) : [],
  );
}

/** Markdown lets a row go without its last bar, so a closed link counts as an end too. */
function isCutShort(line: string, header: string[]): boolean {
  return cellsOf(line).length < header.length || !/[|)]$/.test(line);
}

function claimsOfRow(line: string, header: string[]): UseClaim[] {
  const cells = cellsOf(line);
  if (cells.slice(header.length).some(Boolean))
    throw new InvalidRecord('the row has more cells than the header');
  const cell = (name: string): string => cellOf(cells, header, name);
  const cves = cell('cve');
  const cveIds = findCveIds(withPlainCveIds(cves));
  if (cveIds.length === 0) throw new InvalidRecord(`${quoted(cves)} holds no CVE id`);
  // Stars and pluses are footnote marks.
  const names = asTexts(
    withoutLinks(cell('ransomwaregroup'))
      .replace(/[*+`]/g, '')
      .split(/,(?![^(]*\))/),
  ).filter(nameKey);
  if (names.length === 0) throw new InvalidRecord('the row names no group');
  const where = asTexts(withoutLinks(cell('product')))
    .map((name) => ` in ${name}`)
    .join('');
  const links = linksIn(cell('source'));

  return names.flatMap((written) => {
    // "First (Second)" and "First/Second" are two names of one group.
    const [actor = written, ...actorAliases] = asTexts(written.split(/[/()]/));
    const url = linkFor([actor, ...actorAliases], links);
    return cveIds.map((cveId) => ({
      source: SOURCES.ransomware,
      basis: 'ransomware-table',
      actor,
      ...(actorAliases.length > 0 && { actorAliases }),
      cveId,
      evidence: `The Ransomware Vulnerability Matrix lists ${written} as exploiting ${cveId}${where}.`,
      url,
    }));
  });
}

/** A row does not say which of several reports is about which group, so the matrix stands in when none names it. */
function linkFor(names: string[], links: string[]): string {
  const naming = links.find((link) => names.some((name) => nameKey(link).includes(nameKey(name))));
  return naming ?? (links.length === 1 ? links[0] : undefined) ?? MATRIX_PAGE;
}
