import { Injectable } from '@nestjs/common';
import { SecretBox } from '@trisage/server/delivery';
import { invalid, notFound, Platform, type Queryable } from '@trisage/server/platform';
import { isDeepStrictEqual } from 'node:util';
import { In, IsNull, Not } from 'typeorm';
import type { Caller } from '../access/caller';
import { changeAccess } from '../access/names';
import { AuditLog } from '../audit/audit-log';
import { ConsoleSessionEntity, ProviderEntity, UserEntity } from '../entities';
import { type Client, explain, OpenId, PROVIDER_ADDRESSES } from './openid';

export type Provider = Client & Pick<ProviderEntity, 'scopes' | 'groupsClaim' | 'mappings'>;
export type ProviderUpdate = Pick<Provider, 'issuer' | 'clientId' | 'mappings'> & Partial<Provider>;

/** The one OpenID Connect provider, if there is one. */
@Injectable()
export class ProviderSettings {
  private readonly box: SecretBox;

  constructor(
    private readonly platform: Platform,
    private readonly audit: AuditLog,
  ) {
    this.box = new SecretBox(platform.secretKey);
  }

  async get(sql: Queryable = this.platform.database): Promise<Provider | null> {
    const stored = await sql.repository(ProviderEntity).findOneBy({ onlyRow: true });
    if (!stored) return null;
    const { onlyRow, sealedClientSecret: sealed, ...provider } = stored;
    return { ...provider, clientSecret: sealed && this.box.open(sealed) };
  }

  /** Asks the provider first, so that a wrong issuer is refused here and not at someone's sign-in. */
  async set(caller: Caller, update: ProviderUpdate): Promise<Provider> {
    const { clientId, mappings, scopes = 'openid profile email', groupsClaim = 'groups' } = update;
    // Given the document's own address, openid-client would not compare the issuer.
    const issuer = update.issuer.replace(/\/\.well-known\/.*$/, '');
    if (!scopes.split(' ').includes('openid')) throw invalid('scopes', 'scopes must include openid.');
    await PROVIDER_ADDRESSES.validate('issuer', issuer);
    await OpenId.discover({ issuer, clientId, clientSecret: null }, this.platform.settings).catch(
      (error: unknown) => {
        throw invalid(
          'issuer',
          `issuer does not answer as an OpenID Connect provider of that name: ${explain(error)}.`,
        );
      },
    );
    return changeAccess(this.platform.database, async (sql) => {
      const before = await this.get(sql);
      // A secret is never sent on to another issuer than the one that it was given for.
      const { clientSecret = before?.issuer === issuer ? before.clientSecret : null } = update;
      const values = { issuer, clientId, scopes, groupsClaim, mappings };
      const sealedClientSecret = clientSecret ? this.box.seal(clientSecret) : null;
      await sql
        .repository(ProviderEntity)
        .upsert({ onlyRow: true, ...values, sealedClientSecret }, ['onlyRow']);
      const after = { ...values, clientSecret };
      await this.record(sql, caller, before, after);
      return after;
    });
  }

  remove(caller: Caller): Promise<void> {
    return changeAccess(this.platform.database, async (sql) => {
      const before = await this.get(sql);
      if (!before) throw notFound('Single sign-on is not set up.');
      await sql.repository(ProviderEntity).delete({ onlyRow: true });
      await this.record(sql, caller, before, null);
    });
  }

  private async record(
    sql: Queryable,
    caller: Caller,
    before: Provider | null,
    after: Provider | null,
  ): Promise<void> {
    const shown = (provider: Provider | null): object | null =>
      provider && { ...provider, clientSecret: provider.clientSecret && 'set' };
    const change = {
      action: 'sso.update',
      subject: 'single sign-on',
      before: shown(before),
      after: shown(after),
    };
    await this.audit.record(caller, change, sql);
    const holdsStill = (mapping: object): boolean =>
      after?.mappings.some((one) => isDeepStrictEqual(one, mapping)) ?? false;
    if (
      before?.issuer === after?.issuer &&
      before?.groupsClaim === after?.groupsClaim &&
      before?.mappings.every(holdsStill)
    )
      return;
    // What they may do is worked out at sign-in, so they must sign in again.
    const users = await sql.repository(UserEntity).findBy({ issuer: Not(IsNull()) });
    await sql.repository(ConsoleSessionEntity).delete({ accountId: In(users.map(({ id }) => id)) });
  }
}
