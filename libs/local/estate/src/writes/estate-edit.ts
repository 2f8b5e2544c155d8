import type {
  Asset,
  Decision,
  Finding,
  InventoryChange,
  OwnerRule,
  RuleException,
} from '@trisage/finding-model';
import type { SlaChoice } from '@trisage/tris-scoring';
import { teamEditOf } from '../scope/team-edit';
import type { StoredImport } from '../tables/imports.table';
import type { StoredInventory } from '../tables/inventories.table';
import { mergeAssets, retireAsset } from './asset-history';
import { updateAssets, type UpdatedAsset } from './asset-updates';
import type { Edit } from './edit';
import { confirmImport } from './import-corrections';
import { recordInventory, undoInventory } from './inventories';
import { addException, endException, setOwnerRules, setSlaPolicies } from './rule-changes';

/** What a feature can do within one change. It has no way to the tables. */
export interface EstateEdit extends Pick<
  Edit,
  'now' | 'read' | 'audit' | 'circumstancesOf' | 'write' | 'newAsset' | 'saveAssets'
> {
  /** Stores another library's rows with the change, or not at all. */
  alsoCommit: Edit['change']['alsoCommit'];
  updateAssets(
    task: string,
    ids: readonly number[],
    update: (asset: Asset) => Asset,
  ): Promise<UpdatedAsset[]>;
  retireAsset(id: number, line?: string): Promise<void>;
  mergeAssets(id: number, intoId: number): Promise<void>;
  confirmImport(id: number): Promise<StoredImport>;
  recordInventory(
    summary: Omit<StoredInventory, 'id' | 'uploadedAt'>,
    changes: readonly InventoryChange[],
  ): void;
  undoInventory(id: number): Promise<StoredInventory>;
  setOwnerRules(rules: readonly OwnerRule[]): Promise<void>;
  setSlaPolicies(choices: readonly SlaChoice[]): Promise<number>;
  addException(finding: Finding, tag: string, decision: Decision): Promise<RuleException>;
  endException(id: number): Promise<RuleException>;
}

/** What can be done beside an import: nothing that makes, names or removes an asset, or changes a rule. */
export type ShortEdit = Pick<
  EstateEdit,
  'now' | 'read' | 'audit' | 'circumstancesOf' | 'write' | 'saveAssets' | 'alsoCommit'
>;

export function estateEditOf(edit: Edit): EstateEdit {
  const whole: EstateEdit = {
    now: edit.now,
    read: edit.read,
    alsoCommit: edit.change.alsoCommit.bind(edit.change),
    audit: edit.audit.bind(edit),
    circumstancesOf: edit.circumstancesOf.bind(edit),
    write: edit.write.bind(edit),
    newAsset: edit.newAsset.bind(edit),
    saveAssets: edit.saveAssets.bind(edit),
    updateAssets: updateAssets.bind(null, edit),
    retireAsset: retireAsset.bind(null, edit),
    mergeAssets: mergeAssets.bind(null, edit),
    confirmImport: confirmImport.bind(null, edit),
    recordInventory: recordInventory.bind(null, edit),
    undoInventory: undoInventory.bind(null, edit),
    setOwnerRules: setOwnerRules.bind(null, edit),
    setSlaPolicies: setSlaPolicies.bind(null, edit),
    addException: addException.bind(null, edit),
    endException: endException.bind(null, edit),
  };
  return edit.caller.scope === 'everything' ? whole : teamEditOf(whole, edit);
}
