import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type { PreparedReport } from '@trisage/finding-model';
import { type Caller, type Scope, SYSTEM } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { type Database, type Follower, Platform } from '@trisage/server/platform';
import type { EstateSource } from './estate-source';
import { EventLog } from './event-log';
import { IntelSource } from './intel-source';
import { Ledger } from './ledger/ledger';
import { type Progress, readProgress } from './ledger/open-changes';
import { ExploitedProducts } from './maintenance/exploited-products';
import { Maintenance } from './maintenance/maintenance';
import { type EstateReader, readerOf } from './reads/estate-reader';
import { Summaries } from './reads/summaries/summaries';
import type { StoredImport } from './tables/imports.table';
import { Editor } from './writes/editor';
import { type EstateEdit, estateEditOf, type ShortEdit } from './writes/estate-edit';
import { deleteImport } from './writes/import-corrections';
import { ManualFindings } from './writes/manual-findings';
import { type ImportOptions, type RecordedImport, recordReport } from './writes/record-report';
import type { UndoEffects } from './writes/undo-effects';

/** The only way to the imports, assets and findings. */
@Injectable()
export class Estate implements OnApplicationBootstrap, OnApplicationShutdown {
  readonly events: EventLog;
  readonly intel: IntelSource;
  readonly manual: ManualFindings;
  private readonly ledger: Ledger;
  private readonly summaries: Summaries;
  private readonly editor: Editor;
  private readonly maintenance: Maintenance;

  constructor(
    private readonly platform: Platform,
    catalog: OverlaidCatalog,
  ) {
    this.events = new EventLog(platform.database);
    this.intel = new IntelSource(catalog, platform.clock);
    this.ledger = new Ledger(platform);
    this.summaries = new Summaries(platform.clock);
    this.editor = new Editor(platform, this.ledger, this.intel, this.summaries);
    this.manual = new ManualFindings(this.editor);
    const exploited = new ExploitedProducts(
      platform,
      this.intel,
      this.readEdited(SYSTEM.scope).possiblyAffected,
    );
    this.maintenance = new Maintenance(platform, this.intel, this.ledger, this.editor, exploited);
  }

  onApplicationBootstrap(): void {
    this.maintenance.onApplicationBootstrap();
    this.ledger.onChange(() => void this.maintenance.whenCurrent());
  }

  async onApplicationShutdown(): Promise<void> {
    await this.maintenance.onModuleDestroy();
    await this.ledger.idle();
  }

  /** For one request. Its first query waits briefly for any re-scoring, so no reader has to remember to. */
  read(scope: Scope): EstateReader {
    let waited: Promise<Database> | undefined;
    const current = (): Promise<Database> => (waited ??= this.maintenance.whenCurrent());
    const source: EstateSource = {
      query: async (text, values) => (await current()).query(text, values),
      snapshot: async (work) => (await current()).snapshot(work),
    };
    return readerOf(scope, source, this.summaries, this.intel, this.platform.clock);
  }

  /** For showing what an edit has just scored, which need not wait for any re-scoring. */
  readEdited(scope: Scope): EstateReader {
    return this.editor.readerFor({ scope });
  }

  /** Makes one change, whole or not at all. A dry run works everything out and writes nothing. */
  edit<T>(
    caller: Caller,
    work: (edit: EstateEdit) => Promise<T>,
    options?: { dryRun?: boolean },
  ): Promise<T> {
    return this.editor.edit(caller, (edit) => work(estateEditOf(edit)), options);
  }

  /** The same for a person's edit of some findings or of some assets' settings, which waits for no import. */
  editNow<T>(caller: Caller, work: (edit: ShortEdit) => Promise<T>): Promise<T> {
    return this.editor.edit(caller, (edit) => work(estateEditOf(edit)), { access: 'edit' });
  }

  /** The long changes that are under way, in any process. Their names and sizes are not for a team to see. */
  async progress(scope: Scope): Promise<Progress[]> {
    return scope === 'everything' ? readProgress(this.platform.database) : [];
  }

  importReport(caller: Caller, report: PreparedReport, options: ImportOptions): Promise<RecordedImport> {
    return recordReport(this.editor, caller, report, options);
  }

  async deleteImport(caller: Caller, id: number): Promise<StoredImport> {
    return (await deleteImport(this.editor, caller, id)).stored;
  }

  /** What `deleteImport` would do. */
  async previewUndo(caller: Caller, id: number): Promise<UndoEffects> {
    return (await deleteImport(this.editor, caller, id, { dryRun: true })).effects;
  }

  /** For what is derived from the findings. It runs as part of their upkeep, so the reader returned here does not wait. */
  follow(scope: Scope, dependent: Follower): EstateReader {
    this.maintenance.addDependent(dependent);
    return this.readEdited(scope);
  }
}
