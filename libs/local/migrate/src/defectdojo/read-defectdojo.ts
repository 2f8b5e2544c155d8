import { getOrCreate, latestOf } from '@trisage/collections';
import { formatOfScanType, targetOfTest } from '@trisage/local/imports';
import type { ScannedAsset } from '@trisage/scanner-parsers';
import { asInstant, asNumber, asObjects, asText, at, type JsonObject } from '@trisage/text-streams';
import type { NotCarried, ReadOptions, Source, SourceFinding, SourceScan } from '../source';
import type { SourceApi } from '../source-api';
import { decisionOf } from './decision';
import { type Occurrence, readOccurrences } from './endpoints';
import { imageOf, SCAN_TYPES, type ScanType } from './identity';
import { listOf } from './lists';

const FIXED = 'it is fixed';
const WHOLE_FINDING: Occurrence = { endpoint: {}, status: {} };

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
    if (item['is_mitigated'] === true && item['false_p'] !== true && item['out_of_scope'] !== true)
      notCarried.push({ what, why: FIXED });
    else if (item['duplicate'] === true) notCarried.push({ what, why: 'it is a duplicate' });
    else if (!type)
      notCarried.push({
        what,
        why: `a scan would not recognise what DefectDojo keeps of the type "${typeName}"`,
      });
    else {
      const places = type.hasEndpoints && (occurrences ??= await readOccurrences(api)).get(item['id']);
      const target = targetOf(item, typeName, namedBy);
      for await (const { tool, ...found } of findingsOf(
        item,
        what,
        type,
        places ?? [WHOLE_FINDING],
        notCarried,
      )) {
        const scan = getOrCreate(scans, `${target.name}\0${target.format}\0${tool}`, () => ({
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
  }
  for (const { image = null, findings } of uploads.values()) for (const one of findings) one.asset ??= image;
  return { scans: [...scans.values()], notCarried };
}

function targetOf(
  item: JsonObject,
  scanType: string,
  namedBy: ReadOptions['namedBy'],
): Omit<SourceScan, 'tool' | 'at' | 'findings'> {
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
  type: ScanType,
  places: readonly Occurrence[],
  notCarried: NotCarried[],
): AsyncGenerator<SourceFinding & Pick<SourceScan, 'tool'>> {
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
    const read = isFixed ? FIXED : await type.identify(item, endpoint);
    if (typeof read === 'string' || !read.finding) {
      notCarried.push({
        what: name,
        why: typeof read === 'string' ? read : 'its fields do not make one finding of its scanner',
      });
      continue;
    }
    // An endpoint's date is that of its upload, while the finding's can be the scanner's own.
    const firstSeenAt = (dateOf(place) === firstDate ? null : dateOf(place)) ?? asInstant(item['date']);
    yield { ...read, label: name, finding: { ...read.finding, firstSeenAt }, decision, notes };
  }
}
