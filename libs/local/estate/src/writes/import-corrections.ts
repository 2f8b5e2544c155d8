import { isInformational } from '@trisage/finding-model';
import { type Caller, requireWholeEstate } from '@trisage/local/identity';
import { invalid } from '@trisage/server/platform';
import { selectIds } from '../reads/select-ids';
import { ASSET_EVENTS, type StoredEvent } from '../tables/asset-events.table';
import { importById, IMPORTS, type StoredImport } from '../tables/imports.table';
import { selectOwnerRules } from '../tables/rules.table';
import type { Edit } from './edit';
import type { Editor } from './editor';
import { auditOfImport } from './import-audit';
import { effectOn } from './import-effects';
import { forHistories, removeEvents, rewriteHistory, type RewrittenAsset } from './rewrite-history';
import { sumOfUndoEffects, type UndoEffects, undoEffectsOf } from './undo-effects';

// Each of these replays the histories of the import's assets, so later imports still count.

/** Makes the closures that the import held. If it held none, closes what it left in doubt. */
export async function confirmImport(edit: Edit, id: number): Promise<StoredImport> {
  const stored = await importById(edit.sql, id);
  const { held, keptOpen = 0, doubted = 0, informational } = stored;
  if (held + doubted === 0) throw invalid('id', `Import ${id} holds no closures.`);
  const steps = await forAssetsOfImport(edit, id, `Confirming ${stored.filename}`, async (step) => {
    const released = (event: StoredEvent): StoredEvent =>
      isOfImport(event, id) && event.type === 'scan'
        ? { ...event, ...(held > 0 ? { mayClose: true } : { isConfirmed: true }) }
        : event;
    const rewritten = step.map((one) => ({ ...one, events: one.events.map(released) }));
    await edit.change.replace(
      ASSET_EVENTS,
      rewritten.flatMap(({ events }) => events.filter((event) => isOfImport(event, id))),
    );
    const { findings } = await rewriteHistory(edit, rewritten, { importId: id });
    return findings
      .filter((finding) => effectOn(finding) === 'fixed')
      .map(({ next }) => ({ isInformational: isInformational(next.details) }));
  });
  const closed = steps.flat();
  const confirmed = {
    ...stored,
    fixed: stored.fixed + closed.length,
    informational: informational && {
      ...informational,
      fixed: informational.fixed + closed.filter((one) => one.isInformational).length,
    },
    held: 0,
    ...(held === 0 && { keptOpen: keptOpen - doubted, doubted: 0 }),
  };
  await edit.change.replace(IMPORTS, [confirmed]);
  edit.audit(auditOfImport('import.confirm', stored, confirmed));
  return confirmed;
}

/** Leaves everything as if the import had never been made. */
export function deleteImport(
  editor: Editor,
  caller: Caller,
  id: number,
  options?: { dryRun: boolean },
): Promise<{ stored: StoredImport; effects: UndoEffects }> {
  requireWholeEstate(caller, 'Undoing an import');
  return editor.edit(
    caller,
    async (edit) => {
      const stored = await importById(edit.sql, id);
      const rules = await selectOwnerRules(edit.sql);
      const steps = await forAssetsOfImport(edit, id, `Undoing ${stored.filename}`, async (step) =>
        undoEffectsOf(await removeEvents(edit, step, (event) => isOfImport(event, id), id), rules),
      );
      await edit.change.remove(IMPORTS, [id]);
      // No other import is open, so none is counting on a text that it found here a moment ago.
      edit.change.withCommit(async (sql) => {
        await sql.query(
          'DELETE FROM flaw WHERE NOT EXISTS (SELECT FROM observation WHERE flaw_digest = flaw.digest)',
        );
      });
      edit.audit(auditOfImport('import.delete', stored, null));
      return { stored, effects: sumOfUndoEffects(steps) };
    },
    options,
  );
}

/** Later matches of an import's components stand or fall with it. */
function isOfImport(event: StoredEvent, id: number): boolean {
  return event.importId === id || (event.type === 'scan' && event.rematchOf === id);
}

async function forAssetsOfImport<T>(
  edit: Edit,
  importId: number,
  task: string,
  work: (step: RewrittenAsset[]) => Promise<T>,
): Promise<T[]> {
  const scanned = 'SELECT DISTINCT asset_id FROM asset_event WHERE import_id = $1 ORDER BY 1';
  return forHistories(edit, await selectIds(edit.sql, scanned, [importId]), task, work);
}
