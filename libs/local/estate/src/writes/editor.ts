import type { Caller } from '@trisage/local/identity';
import type { Platform } from '@trisage/server/platform';
import type { IntelSource } from '../intel-source';
import type { Ledger, LedgerOptions } from '../ledger/ledger';
import { readerOf } from '../reads/estate-reader';
import type { Summaries } from '../reads/summaries/summaries';
import { selectExceptions, selectSlaChoices } from '../tables/rules.table';
import { Edit } from './edit';
import { EditIntel } from './edit-intel';

export class Editor {
  constructor(
    readonly platform: Platform,
    private readonly ledger: Ledger,
    private readonly intelSource: IntelSource,
    private readonly summaries: Summaries,
  ) {}

  /** Makes one change, whole or not at all. */
  edit<T>(caller: Caller, work: (edit: Edit) => Promise<T>, options?: LedgerOptions): Promise<T> {
    const {
      platform: { database, clock },
      intelSource,
    } = this;
    const read = readerOf(caller.scope, database, this.summaries, intelSource, clock);
    return this.ledger.change(async (change) => {
      const now = clock.now().toISOString();
      const [exceptions, policies] = [await selectExceptions(database), await selectSlaChoices(database)];
      const intel = new EditIntel(intelSource, await intelSource.revision());
      const edit = new Edit(caller, read, database, change, now, exceptions, policies, intel);
      change.withCommit((sql) => intel.save(sql));
      change.onNewTurn = () => {
        edit.now = clock.timestamp();
        return intel.forgetIfOld();
      };
      return work(edit);
    }, options);
  }
}
