import { getOrCreate, latestOf } from '@trisage/collections';
import { formatOfScanType, targetOfTest } from '@trisage/local/imports';
import type { ScannedAsset } from '@trisage/scanner-parsers';
import { asArray, asInstant, asNumber, asObjects, asText, at, type JsonObject } from '@trisage/text-streams';
import type { NotCarried, ReadOptions, Source, SourceFinding, SourceScan } from '../source';
import type { SourceApi } from '../source-api';
import { byHand } from './by-hand';
import { decisionOf } from './decision';
import { asOneHost, type Occurrence, readOccurrences } from './endpoints';
import type { Identified, Identify } from './fields';
import { listOf } from './lists';
import { imageOf } from './of-trivy';
import { SCAN_TYPES } from './scan-types';

const FIXED = 'it is fixed';
const WHOLE_FINDING: Occurrence = { endpoint: {}, status: {} };
/** The descriptions that such scanners and checks write quote what they found. */
const ABOUT_SECRETS = /secret|leaks|hog|ggshield|talisman|whispers|nosey|cred|passw|token|\bkey/i;

type Target = Omit<SourceScan, 'tool' | 'at' | 'findings'>;

export async function readDefectDojo(api: SourceApi, { namedBy, only }: ReadOptions): Promise<Source> {
  const tests = new Map<unknown, JsonObject>();
  for await (const test of listOf(api, 'tests')) tests.set(test['id'], test);
  let occurrences: Map<unknown, Occurrence[]> | undefined;
  const scans = new Map<string, SourceScan>();
  const uploads = new Map<string, { image?: ScannedAsset; findings: SourceFinding[] }>();
  const notCarried: NotCarried[] = [];

  for await (const item of listOf(api, 'findings', { related_fields: 'true' })) {
    const related = at(item, 'related_fields', 'test');
    const product = asText(at(related, 'engagement', 'product', 'name'));
    if (product === null) throw api.failure('api/v2/findings/', 'a finding names no product');
    if (only !== undefined && product !== only) continue;
    const what = `${product}, finding ${asText(item['id'])}`;
    const test = tests.get(item['test']);
    const typeName = asText(test?.['scan_type']) ?? asText(at(related, 'test_type', 'name')) ?? 'unnamed';
    const type = SCAN_TYPES.get(typeName);
    // A fixed finding or a duplicate still tells which image was scanned.
    const upload = getOrCreate(uploads, `${asText(item['test'])} ${asText(item['service'])}`, () => ({
      findings: [],
    }));
    if (typeName === 'Trivy Scan' && (!upload.image || item['is_mitigated'] !== true))
      upload.image = (await imageOf(item)) ?? upload.image;

    // Closing a finding as a false positive also marks it as mitigated.
    const isFixed =
      item['is_mitigated'] === true && item['false_p'] !== true && item['out_of_scope'] !== true;
    if (isFixed || item['duplicate'] === true) {
      notCarried.push({ what, why: isFixed ? FIXED : 'it is a duplicate' });
      continue;
    }
    const hasEndpoints = type?.hasEndpoints ?? asArray(item['endpoints']).length > 0;
    const listed = (hasEndpoints && (occurrences ??= await readOccurrences(api)).get(item['id'])) || [
      WHOLE_FINDING,
    ];
    const places = typeName === 'OpenVAS Parser v2' ? asOneHost(listed) : listed;
    const mayQuoteSecret =
      !!test?.['scan_type'] && ABOUT_SECRETS.test(`${typeName} ${asText(item['title'])}`);
    const readers = { scanned: type?.identify, byHand: byHand(!type && !mayQuoteSecret) };
    for await (const { tool, isByHand, ...found } of findingsOf(item, what, readers, places, notCarried)) {
      const target = isByHand ? manualTarget(product, typeName) : targetOf(item, typeName, namedBy);
      const scan = getOrCreate(scans, `${target.name}\0${target.scanner}\0${tool}`, () => ({
        ...target,
        tool,
        at: null,
        findings: [],
      }));
      scan.at = latestOf([scan.at, asInstant(test?.['updated'])]);
      scan.findings.push(found);
      upload.findings.push(found);
    }
  }
  for (const { image = null, findings } of uploads.values()) for (const one of findings) one.asset ??= image;
  return { scans: [...scans.values()], notCarried };
}

function manualTarget(product: string, typeName: string): Target {
  return {
    name: `${product} / ${typeName}`,
    format: 'generic',
    scanner: 'manual',
    scope: 'manual',
    defaultAsset: product,
  };
}

function targetOf(item: JsonObject, scanType: string, namedBy: ReadOptions['namedBy']): Target {
  const test = at(item, 'related_fields', 'test');
  const text = (value: unknown): string | undefined => asText(value) ?? undefined;
  const format = formatOfScanType(scanType);
  const shared = { scan_type: scanType, test_title: text(at(test, 'title')), service: text(item['service']) };
  const named = targetOfTest(
    {
      ...shared,
      product_name: text(at(test, 'engagement', 'product', 'name')),
      engagement_name: text(at(test, 'engagement', 'name')) ?? 'unnamed',
    },
    format,
  );
  const id = asNumber(namedBy === 'test' ? item['test'] : at(test, 'engagement', 'id'));
  const { scope, filename } =
    namedBy === 'names' ? named : targetOfTest({ ...shared, [namedBy]: id }, format);
  return { name: scope, format, scanner: format, scope, defaultAsset: filename };
}

async function* findingsOf(
  item: JsonObject,
  what: string,
  readers: { scanned?: Identify; byHand: Identify },
  places: readonly Occurrence[],
  notCarried: NotCarried[],
): AsyncGenerator<SourceFinding & Pick<SourceScan, 'tool'> & { isByHand: boolean }> {
  const written = asObjects(item['notes']);
  if (written.some((note) => note['private'] === true))
    notCarried.push({ what, why: 'its private notes would be shown to everyone here' });
  const notes = written.flatMap((note) => {
    const text = note['private'] === true ? null : asText(note['entry']);
    return text === null
      ? []
      : { text, author: asText(at(note, 'author', 'username')), at: asInstant(note['date']) };
  });
  const dateOf = ({ status }: Occurrence): string | null => asInstant(status['date']);
  const [firstDate] = places.flatMap((place) => dateOf(place) ?? []).sort();

  for (const place of places) {
    const { endpoint, status } = place;
    const name = [what, asText(endpoint['host'])].filter(Boolean).join(' on ');
    const decision = decisionOf(item, status);
    const isFixed =
      status['mitigated'] === true && item['is_mitigated'] !== true && decision?.state !== 'dismissed';
    if (isFixed) {
      notCarried.push({ what: name, why: FIXED });
      continue;
    }
    // An endpoint's date is that of its upload, while the finding's can be the scanner's own.
    const firstSeenAt = (dateOf(place) === firstDate ? null : dateOf(place)) ?? asInstant(item['date']);
    const read = await readers.scanned?.(item, endpoint);
    const scanned = usable(read);
    const isByHand = scanned.length === 0;
    if (isByHand && read) {
      // The next scan brings what is known to be the scanner's, so a copy is worth only its decision and notes.
      const isCopied = typeof read !== 'string' || decision !== null || notes.length > 0;
      const cause = typeof read === 'string' ? read : 'its fields do not make a finding of its scanner';
      notCarried.push({
        what: name,
        why: isCopied ? `${cause}, so it is entered by hand and a scan may list it again` : cause,
      });
      if (!isCopied) continue;
    }
    for (const { finding, ...rest } of isByHand ? usable(await readers.byHand(item, endpoint)) : scanned)
      yield { ...rest, isByHand, label: name, finding: { ...finding, firstSeenAt }, decision, notes };
  }
}

function usable(
  read: Identified | Identified[] | string = [],
): (Identified & Pick<SourceFinding, 'finding'>)[] {
  return typeof read === 'string'
    ? []
    : [read].flat().flatMap(({ finding, ...rest }) => (finding ? { ...rest, finding } : []));
}
