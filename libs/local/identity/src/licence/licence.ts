import { Injectable } from '@nestjs/common';
import type { Day } from '@trisage/cve-model';
import {
  invalid,
  openLicence,
  Platform,
  Refusal,
  type LicenceTerms,
  refuseLowerLicence,
} from '@trisage/server/platform';
import type { Caller } from '../access/caller';
import { AuditLog } from '../audit/audit-log';
import { readInstall, updateInstall } from '../install';

export const LICENCE_LEVELS = ['free', 'paid', 'pro'] as const;
export type LicenceLevel = (typeof LICENCE_LEVELS)[number];

/** A licence names one of intel-api's tiers. */
const LEVEL_OF_TIER = new Map<string, LicenceLevel>([
  ['community', 'free'],
  ['developer', 'paid'],
  ['commercial', 'pro'],
  ['scale', 'pro'],
  ['enterprise', 'pro'],
]);

interface Grant {
  level: LicenceLevel;
  email: string;
  expires: Day;
}

export interface LicenceStatus {
  enforced: boolean;
  level: LicenceLevel;
  email: string | null;
  expires: Day | null;
}

/** Everything is open, unless a distributor has set the key that licences are signed with. */
@Injectable()
export class Licence {
  constructor(
    private readonly platform: Platform,
    private readonly audit: AuditLog,
  ) {}

  async status(): Promise<LicenceStatus> {
    const { settings, database, clock } = this.platform;
    if (!settings.licencePublicKey) return { enforced: false, level: 'pro', email: null, expires: null };
    const { licence } = await readInstall(database);
    const grant = licence === null ? null : this.readIfValid(licence);
    const level = grant && grant.expires >= clock.today() ? grant.level : 'free';
    return { enforced: true, level, email: grant?.email ?? null, expires: grant?.expires ?? null };
  }

  async level(): Promise<LicenceLevel> {
    return (await this.status()).level;
  }

  /** `feature` starts a sentence. */
  async require(needed: 'paid' | 'pro', feature: string): Promise<void> {
    if (LICENCE_LEVELS.indexOf(await this.level()) >= LICENCE_LEVELS.indexOf(needed)) return;
    const [kind, code] = needed === 'pro' ? ['Pro', 'pro_required'] : ['paid', 'upgrade_required'];
    throw new Refusal('forbidden', `${feature} needs a ${kind} licence. Enter one under Settings.`, null, {
      fields: { code },
    });
  }

  async apply(caller: Caller, text: string, keepHigher = false): Promise<void> {
    const { database, clock } = this.platform;
    const grant = this.read(text);
    if (grant.expires < clock.today())
      throw invalid('licence', `This licence expired at the end of ${grant.expires}.`);
    const before = await this.status();
    if (keepHigher && before.expires)
      refuseLowerLicence(
        termsOf(grant.level, grant.expires),
        termsOf(before.level, before.expires),
        clock.today(),
      );
    await database.transaction(async (sql) => {
      await updateInstall(sql, { licence: text });
      await this.audit.record(
        caller,
        { action: 'licence.apply', subject: grant.email, before, after: grant },
        sql,
      );
    });
  }

  private read(text: string): Grant {
    return openLicence(text, this.platform.settings.licencePublicKey, ({ email, tier, expires }) => {
      const level = LEVEL_OF_TIER.get(tier);
      return level ? { level, email, expires } : null;
    });
  }

  /** The key may have changed since the licence was stored. */
  private readIfValid(text: string): Grant | null {
    try {
      return this.read(text);
    } catch {
      return null;
    }
  }
}

const LEVEL_NAMES: Record<LicenceLevel, string> = { free: 'Free', paid: 'Paid', pro: 'Pro' };

function termsOf(level: LicenceLevel, expires: Day): LicenceTerms {
  return { name: LEVEL_NAMES[level], rank: LICENCE_LEVELS.indexOf(level), expires };
}
