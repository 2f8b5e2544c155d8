import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { type Caller, readPreferences, recordInAudit, savePreferences } from '@trisage/local/identity';
import { AddressGuard, SecretBox } from '@trisage/server/delivery';
import { invalid, Platform } from '@trisage/server/platform';
import {
  AI_MODES,
  DEFAULT_PREFERENCES,
  type PreferenceChanges,
  type PreferenceValues,
} from './preference-values';

export type ShownPreferences = PreferenceValues & { aiApiKeySet: boolean };

/** The settings that users change while the server runs. */
@Injectable()
export class Preferences {
  private readonly box: SecretBox;

  constructor(private readonly platform: Platform) {
    this.box = new SecretBox(platform.secretKey);
  }

  async get(): Promise<ShownPreferences> {
    const { values, sealedKey } = await read(this.platform.database);
    return { ...values, aiApiKeySet: sealedKey !== null };
  }

  async aiApiKey(): Promise<string | null> {
    const { sealedKey } = await read(this.platform.database);
    return sealedKey && this.box.open(sealedKey);
  }

  async update(caller: Caller, { aiApiKey, aiModes = {}, ...given }: PreferenceChanges): Promise<void> {
    if (given.aiUrl) await checkModelUrl(given.aiUrl);
    await this.platform.database.transaction(async (sql) => {
      const { values: before, sealedKey } = await read(sql, { forUpdate: true });
      const sent = Object.entries(given).filter(([, value]) => value !== undefined);
      const after: PreferenceValues = {
        ...before,
        ...Object.fromEntries(sent),
        aiModes: { ...before.aiModes },
      };
      for (const mode of AI_MODES) after.aiModes[mode] = { ...before.aiModes[mode], ...aiModes[mode] };
      // A key is never sent on to another host than the one that it was given for.
      const keptKey = originOf(after.aiUrl) === originOf(before.aiUrl) ? sealedKey : null;
      const key = aiApiKey === undefined ? keptKey : aiApiKey ? this.box.seal(aiApiKey) : null;

      const changed = (Object.keys(after) as (keyof PreferenceValues)[]).filter(
        (name) => !isDeepStrictEqual(before[name], after[name]),
      );
      if (changed.length === 0 && key === sealedKey) return;
      const only = (values: PreferenceValues): object =>
        Object.fromEntries(changed.map((name) => [name, values[name]]));
      await savePreferences(sql, { preferences: after, sealedAiKey: key });
      await recordInAudit(sql, caller, this.platform.clock.now(), [
        {
          action: 'settings.update',
          subject: 'settings',
          before: only(before),
          after: { ...only(after), ...(key !== sealedKey && { aiApiKey: key ? 'set' : 'cleared' }) },
        },
      ]);
    });
  }
}

async function read(
  ...from: Parameters<typeof readPreferences>
): Promise<{ values: PreferenceValues; sealedKey: Buffer | null }> {
  const { preferences, sealedAiKey } = await readPreferences(...from);
  return { values: { ...DEFAULT_PREFERENCES, ...preferences }, sealedKey: sealedAiKey };
}

function originOf(url: string | null): string | null {
  return url && new URL(url).origin;
}

/** A model host is usually private and plain http, so only the addresses that are never allowed are refused. */
async function checkModelUrl(url: string): Promise<void> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw invalid('aiUrl', 'aiUrl must be a whole URL, such as http://localhost:11434.');
  await new AddressGuard({ allowHosts: [new URL(url).hostname] }).validate('aiUrl', url);
}
