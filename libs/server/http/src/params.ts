import { cveId, Input, integer } from './request-fields';

export class CveParams {
  @Input(cveId, { required: true, description: 'In any letter case.' })
  id!: string;
}

export class IdParams {
  @Input(integer(1), { required: true })
  id!: number;
}
