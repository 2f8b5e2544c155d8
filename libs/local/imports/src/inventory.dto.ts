import type { ChangedSetting } from '@trisage/finding-model';
import { MOST_PREVIEWED, type StoredInventory } from '@trisage/local/estate';
import { Field, NullableField } from '@trisage/server/http';

const EFFECTS = ['overwritten', 'created', 'updated', 'unchanged'] as const;

class SettingChange implements ChangedSetting {
  @Field('text', 'owner, tags or a field of the context.') field!: string;
  @NullableField('text') from!: string | null;
  @NullableField('text') to!: string | null;
  @Field('boolean', 'A value is lost. Adding a tag loses none.') overwrites!: boolean;
}

export class ListedAsset {
  @Field('text') name!: string;
  @Field('text', 'What the inventory calls it.') listedAs!: string;
  @Field({ oneOf: EFFECTS }) effect!: (typeof EFFECTS)[number];
  @Field([SettingChange]) changes!: SettingChange[];
}

export class InventoryResult {
  @Field('integer', 'Assets that it makes.') created!: number;
  @Field('integer', 'Known assets whose owner, tags or context it changes.') updated!: number;
  @Field('integer', 'Those of them that lose a value.') overwritten!: number;
  @Field('integer') unchanged!: number;
  @Field([ListedAsset], `The first ${MOST_PREVIEWED} of each effect.`) assets!: ListedAsset[];
}

export class PastInventory implements StoredInventory {
  @Field('integer') id!: number;
  @Field('text') filename!: string;
  @Field('time') uploadedAt!: string;
  @Field('integer', 'Assets that it made.') created!: number;
  @Field('integer', 'Known assets whose owner, tags or context it changed.') updated!: number;
}

export class InventoryPage {
  @Field('integer') total!: number;
  @Field([PastInventory], 'Newest first.') inventories!: PastInventory[];
}
