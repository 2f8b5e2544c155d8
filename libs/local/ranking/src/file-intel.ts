import type { OverlaidCatalog } from '@trisage/local/overlay';
import { type CatalogFile, writeCatalogFile } from '@trisage/server/catalog';
import type { Clock, Platform } from '@trisage/server/platform';
import type { Signals } from '@trisage/tris-scoring';
import { type CveNotes, notesOf } from './listed-finding';
import { catalogIntel, type RankIntel } from './rank-intel';

/** The whole answers for the few CVEs of which this install knows more than the catalog. */
type Overlay = [id: string, { signals: Signals; notes?: CveNotes }][];

/** Writes the file that `fileIntel` answers from. */
export function writeIntelFile(platform: Platform, catalog: OverlaidCatalog): Promise<void> {
  return writeCatalogFile(platform, async (): Promise<Overlay> => {
    const [intel, ids] = [catalogIntel(catalog, platform.stopping), await catalog.overlaidIds()];
    const notes = await intel.notesOf(ids);
    return [...(await intel.signalsOf(ids))].map(([id, signals]) => [id, { signals, notes: notes.get(id) }]);
  });
}

/** Answers as `catalogIntel` does on the overlaid catalog. */
export function fileIntel(file: CatalogFile, clock: Clock): RankIntel {
  const overlay = new Map(file.overlay() as Overlay);
  const notesOn = (id: string): CveNotes | null | undefined => {
    if (overlay.has(id)) return overlay.get(id)?.notes;
    const brief = file.briefOf(id);
    return brief && notesOf(brief);
  };
  return {
    freshness: async () => file.freshness(clock.today()),
    cvesOfAdvisories: async (names) => file.cvesOfAdvisories(names),
    signalsOf: async (ids) => new Map(ids.map((id) => [id, overlay.get(id)?.signals ?? file.signalsOf(id)])),
    notesOf: async (ids) =>
      new Map(
        ids.flatMap((id) => {
          const notes = notesOn(id);
          return notes ? [[id, notes]] : [];
        }),
      ),
  };
}
