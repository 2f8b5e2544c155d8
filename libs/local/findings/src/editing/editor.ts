import { Injectable } from '@nestjs/common';
import { Clock, Database } from '@trisage/server/platform';
import { Ledger } from '../ledger/ledger';
import { selectExceptions, selectSlaChoices } from '../store/rules.table';
import { Edit } from './edit';
import { IntelSource } from './intel-source';

@Injectable()
export class Editor {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly ledger: Ledger,
    private readonly intelSource: IntelSource,
  ) {}

  /** Makes one change, whole or not at all. */
  edit<T>(work: (edit: Edit) => Promise<T>, options?: { rehearsal?: boolean }): Promise<T> {
    const { database, clock, intelSource } = this;
    return this.ledger.change(
      async (change) =>
        work(
          new Edit(
            database,
            change,
            clock.now().toISOString(),
            await selectExceptions(database),
            await selectSlaChoices(database),
            intelSource,
          ),
        ),
      options,
    );
  }
}
