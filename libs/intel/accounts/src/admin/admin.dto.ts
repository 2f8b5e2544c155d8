import { ENTITLEMENTS, type Tier } from '@trisage/intel/access';
import { Chain, choice, Field, flag, Input, integer, NullableField, text } from '@trisage/server/http';
import { emailAddress } from '@trisage/server/sessions';
import { AccountView } from '../account/account.dto';
import { tierName } from '../inputs';
import { EmailRequest } from '../sign-in/sign-in.dto';

export class AccountsQuery {
  @Input(emailAddress, { description: 'Only this account.' }) email?: string;
  @Input(integer(0), { description: 'The next_cursor of the page before.' }) cursor?: number;
  @Input(integer(1, 1_000), { description: '100 unless given, and at most 1000.' }) limit?: number;
}

export class AccountList {
  @Field([AccountView], 'Oldest first.') accounts!: AccountView[];
  @NullableField('text', 'Null on the last page.') next_cursor!: string | null;
}

export class TierRequest extends EmailRequest {
  @Input(tierName, { required: true }) tier!: Tier;
}

const LIMIT = { clearable: true, description: "Null goes back to the tier's." };

export class LimitsRequest extends EmailRequest {
  @Input(integer(1), LIMIT) per_minute?: number | null;
  @Input(integer(1), LIMIT) per_day?: number | null;
}

export class EntitlementRequest extends EmailRequest {
  @Input(choice(ENTITLEMENTS), { required: true }) entitlement!: string;
  @Input(flag, { description: 'False takes it away.' }) granted?: boolean;
}

export class ChainIdQuery {
  @Input(text(200), { required: true }) id!: string;
}

export class StoredChains {
  @Field([Chain]) chains!: Chain[];
}
