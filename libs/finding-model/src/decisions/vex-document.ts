import { parseCveId } from '@trisage/cve-model';
import { type Justification, JUSTIFICATIONS } from '@trisage/scanner-parsers';
import {
  asArray,
  asInstant,
  asObject,
  asText,
  asTexts,
  checkLimit,
  decodeText,
  InputError,
  type JsonObject,
  readJson,
} from '@trisage/text-streams';

export const VEX_STATUSES = ['not_affected', 'affected', 'fixed', 'under_investigation'] as const;
const LONGEST_NOTE = 2_000;

export interface VexProduct {
  id: string;
  subcomponents: string[];
}

export interface VexStatement {
  /** Its place in the document, from 1. */
  number: number;
  /** The vulnerability's name, then its aliases, in upper case. */
  names: string[];
  products: VexProduct[];
  status: (typeof VEX_STATUSES)[number];
  justification: Justification | null;
  note: string | null;
  madeAt: string | null;
}

/** Reads OpenVEX 0.2, and the earlier layout in which vulnerabilities and products are plain strings. */
export async function readVex(bytes: AsyncIterable<Uint8Array>, maxBytes?: number): Promise<VexStatement[]> {
  const documents: JsonObject[] = [];
  // Attestation tools print several documents, one after another.
  for await (const items of readJson(decodeText(bytes, { maxBytes }), { open: () => false })) {
    for (const { value } of items) {
      const document = asObject(value);
      if (document && Array.isArray(document['statements'])) documents.push(document);
    }
  }
  if (documents.length === 0) {
    throw new InputError('it is not an OpenVEX document: it has no "statements" list');
  }
  let number = 0;
  const size = { claims: 0 };
  return documents.flatMap((document) => {
    const documentTime = timeOf(document, 'timestamp');
    return asArray(document['statements']).map((value) =>
      toStatement(asObject(value) ?? {}, ++number, documentTime, size),
    );
  });
}

/** The time decides which statement wins, and whether KEV overrules it, so a bad one is not passed over. */
function timeOf(given: JsonObject, field: string, place?: string): string | null {
  const text = asText(given[field]);
  const time = asInstant(text);
  // Go writes a time that was never set as the year 1.
  if (time !== null || text === null || text.startsWith('0001-')) return time;
  throw new InputError(
    `its ${field} "${text.slice(0, 40)}" is not a time such as 2026-07-02T09:00:00Z`,
    place,
  );
}

function toStatement(
  given: JsonObject,
  number: number,
  documentTime: string | null,
  size: { claims: number },
): VexStatement {
  const place = `statement ${number}`;
  const refusal = (reason: string): InputError => new InputError(reason, place);
  const vulnerability = asObject(given['vulnerability']) ?? { name: given['vulnerability'] };
  const name = asText(vulnerability['name']) ?? asText(vulnerability['@id'])?.split('/').at(-1);
  if (!name) throw refusal('it names no vulnerability');

  const status = VEX_STATUSES.find((known) => known === asText(given['status'])?.toLowerCase());
  if (!status) throw refusal(`its status must be one of ${VEX_STATUSES.join(', ')}`);
  const stated = asText(given['justification'])?.toLowerCase();
  const justification = JUSTIFICATIONS.find((known) => known === stated) ?? null;
  if (stated && !justification)
    throw refusal(`its justification must be one of ${JUSTIFICATIONS.join(', ')}`);
  const impact = asText(given['impact_statement']);
  if (status === 'not_affected' && !justification && !impact) {
    throw refusal('not_affected needs a justification or an impact_statement');
  }

  const names = [name, ...asTexts(vulnerability['aliases'])].map((id) => parseCveId(id) ?? id.toUpperCase());
  checkLimit('findingIds', names.length, place);
  const shared = asArray(given['subcomponents']).flatMap(idsOf);
  return {
    number,
    names,
    products: asArray(given['products']).flatMap((product) => {
      const own = asObject(product)?.['subcomponents'] ?? null;
      const subcomponents = own === null ? shared : asArray(own).flatMap(idsOf);
      checkLimit('vexClaims', (size.claims += names.length * Math.max(1, subcomponents.length)), place);
      return idsOf(product).map((id) => ({ id, subcomponents }));
    }),
    status,
    justification,
    note: (impact ?? asText(given['status_notes']))?.slice(0, LONGEST_NOTE) ?? null,
    madeAt: timeOf(given, 'last_updated', place) ?? timeOf(given, 'timestamp', place) ?? documentTime,
  };
}

function idsOf(component: unknown): string[] {
  const object = asObject(component);
  return asTexts(object ? [object['@id'], asObject(object['identifiers'])?.['purl']] : component);
}
