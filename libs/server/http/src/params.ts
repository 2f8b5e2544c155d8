import { invalid } from '@trisage/server/platform';
import { cveId, Input, integer } from './request-fields';

export const CVE_REFUSALS = { 400: 'The id or a field is malformed.', 404: 'The catalog has no such CVE.' };

export class CveParams {
  @Input(cveId, { required: true, description: 'In any letter case.' })
  id!: string;
}

export class IdParams {
  @Input(integer(1), { required: true, example: 1 })
  id!: number;
}

/** For the hottest route, where checking through `CveParams` would cost as much as the rest of the answer. */
export function cveIdOf(params: unknown): string {
  const id = cveId.read((params as { id?: string }).id);
  if (!id) throw invalid('id', `id must be ${cveId.expected}.`);
  return id;
}
