import { KEY_STATES, type NewKey, type StoredKey } from '@trisage/intel/access';
import { Field, Input, instant, NullableField } from '@trisage/server/http';

export class IssueKeyRequest {
  @Input(instant('end'), {
    description: 'A day stands for its end, in UTC. Without it the key never expires.',
  })
  expires_at?: string;
}

export class KeyView {
  @Field('integer') id!: number;
  @Field('text', "The key's first characters.") prefix!: string;
  @Field({ oneOf: KEY_STATES }) state!: StoredKey['state'];
  @Field('time') created_at!: string;
  @NullableField('time') expires_at!: string | null;
  @NullableField('time') revoked_at!: string | null;
}

export class IssuedKey extends KeyView {
  @Field('text', 'Shown only this once.') key!: string;
}

export class KeyList {
  @Field([KeyView], 'Newest first.') keys!: KeyView[];
}

export function toKeyView({ id, prefix, state, createdAt, expiresAt, revokedAt }: StoredKey): KeyView {
  return { id, prefix, state, created_at: createdAt, expires_at: expiresAt, revoked_at: revokedAt };
}

export function toIssuedKey(issued: NewKey): IssuedKey {
  return { ...toKeyView(issued), key: issued.key };
}
