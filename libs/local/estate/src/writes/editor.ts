import { distinct } from '@trisage/collections';
import { type AssetRef, matchKeysOf } from '@trisage/finding-model';
import type { Caller } from '@trisage/local/identity';
import type { Platform } from '@trisage/server/platform';
import type { IntelSource } from '../intel-source';
import type { Ledger, LedgerOptions } from '../ledger/ledger';
import { type EstateReader, readerOf } from '../reads/estate-reader';
import type { Summaries } from '../reads/summaries/summaries';
import { matchKeysLike } from '../tables/assets.table';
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

  readerFor({ scope }: Pick<Caller, 'scope'>): EstateReader {
    return readerOf(scope, this.platform.database, this.summaries, this.intelSource, this.platform.clock);
  }

  /** A change that waits only for the long changes to these assets. */
  editAssets<T>(
    caller: Caller,
    refsOf: () => readonly AssetRef[],
    work: (edit: Edit) => Promise<T>,
    { dryRun }: { dryRun?: boolean } = {},
  ): Promise<T> {
    // With the keys of the assets that they could mean, two changes that call one asset differently share a key.
    const access = async (): Promise<string[]> => {
      const refs = refsOf();
      return distinct([...refs.flatMap(matchKeysOf), ...(await matchKeysLike(this.platform.database, refs))]);
    };
    return this.edit(caller, work, { access, dryRun });
  }

  /** Makes one change, whole or not at all. */
  edit<T>(caller: Caller, work: (edit: Edit) => Promise<T>, options?: LedgerOptions): Promise<T> {
    const {
      platform: { database, clock },
      intelSource,
    } = this;
    const read = this.readerFor(caller);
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
