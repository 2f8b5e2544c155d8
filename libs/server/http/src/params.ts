import { cveId, Input, integer } from './request-fields';

export const CVE_REFUSALS = { 400: 'The id or a field is malformed.', 404: 'The catalog has no such CVE.' };

export class CveParams {
  @Input(cveId, { required: true, description: 'In any letter case.' })
  id!: string;
}

export class IdParams {
  @Input(integer(1), { required: true })
  id!: number;
}
