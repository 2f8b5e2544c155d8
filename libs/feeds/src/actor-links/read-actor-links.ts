import type { UseClaim } from '@trisage/actor-intel';
import { asObject, hasCsvHeader, headerTest, InputError, plainName } from '@trisage/text-streams';
import { forEachCsvRow } from '../files/csv-rows';
import { dayInName } from '../files/days';
import { baseNameOf } from '../files/feed-files';
import { headOf, isJsonWith, startsAsJson } from '../files/feed-text';
import { readJsonRecords } from '../files/json-records';
import type { Tally } from '../files/tally';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { claimsOfLink, hasFields, LINK_FIELDS, type LinkField } from './link-claims';

/** A list of findings may have an actor's column as well. */
const isReport = headerTest([['host', 'hostname', 'ip', 'ipaddress', 'asset', 'assetname', 'port']]);

type AddLink = (place: string, get: (field: LinkField) => unknown) => void;

/** Reads an operator's own links from CSV or JSON. A file with no rows withdraws those that it once had. */
export const readActorLinks = knowledgeReader({
  fileName: 'list of actor links',
  detect(head) {
    if (!isJsonWith(head)) return hasCsvHeader(head, /actor/i, isLinksHeader);
    const keys = [...head.matchAll(/"([^"\n]{1,30})"\s*:/g)].map(([, key = '']) => key);
    return hasFields(keys, ['actor', 'cve', 'evidence']);
  },
  async parse(text, tally, file) {
    const claims: UseClaim[] = [];
    const read = startsAsJson(await headOf(file)) ? readJsonLinks : readCsvLinks;
    let rows = 0;
    await read(text, tally, (place, get) => {
      rows++;
      tally.take(place, () => claims.push(...claimsOfLink(get, (warning) => tally.skip(place, warning))));
    });
    if (rows > 0 || tally.hasSkipped) tally.assertSomeUsed('actor link');
    return [
      {
        key: baseNameOf(file.name),
        version: null,
        day: dayInName(file.name),
        entries: claims.length,
        knowledge: { claims },
      },
    ];
  },
});

/** A file that lacks only the evidence is recognised too, so that its author is told what is missing. */
function isLinksHeader(cells: readonly string[]): boolean {
  return hasFields(cells, ['actor', 'cve']) && !isReport(cells);
}

function readCsvLinks(text: AsyncIterable<string>, tally: Tally, add: AddLink): Promise<void> {
  return forEachCsvRow(text, isLinksHeader, tally, (row, place) => {
    if (!row.has('evidence'))
      throw new InputError('the header has no evidence column, and every link needs evidence');
    add(place, (field) => row.get(...LINK_FIELDS[field]));
  });
}

async function readJsonLinks(text: AsyncIterable<string>, tally: Tally, add: AddLink): Promise<void> {
  for await (const records of readJsonRecords(text, tally)) {
    for (const { value, line } of records) {
      const links = unwrapped(value);
      for (const [index, link] of links.entries()) {
        const fields = new Map(
          Object.entries(asObject(link) ?? {}).map(([key, held]) => [plainName(key), held]),
        );
        add(links.length > 1 ? `link ${index + 1}` : `line ${line}`, (field) =>
          LINK_FIELDS[field].map((name) => fields.get(name)).find(Boolean),
        );
      }
    }
  }
}

/** The list in `{ "links": [...] }`, under whatever key. */
function unwrapped(value: unknown): unknown[] {
  const object = asObject(value) ?? {};
  if (hasFields(Object.keys(object), ['cve'])) return [value];
  const lists = Object.values(object).filter((held): held is unknown[] => Array.isArray(held));
  return lists.find((list) => list.some(asObject)) ?? lists[0] ?? [value];
}
