import { type Tier, TIERS } from '@trisage/intel/access';
import { Field, Input, text, flag } from '@trisage/server/http';
import type { AppliedLicence } from './licences';

export class LicenceRequest {
  @Input(text(2_000), { required: true, description: 'As `trisage licence issue` printed it.' })
  licence!: string;
  @Input(flag, { description: 'Refuses a licence that gives less than the one in force.' })
  keep_higher?: boolean;
}

export class LicenceView {
  @Field('text') email!: string;
  @Field({ oneOf: TIERS }) tier!: Tier;
  @Field('day', 'Its last day, in UTC.') expires!: string;
  @Field('boolean', 'False while the address has no verified account.') in_force!: boolean;
}

export function toLicenceView({ inForce, ...licence }: AppliedLicence): LicenceView {
  return { ...licence, in_force: inForce };
}
