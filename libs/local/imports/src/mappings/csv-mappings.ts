import { Injectable } from '@nestjs/common';
import { mappingIdsOf } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import { type Caller, recordInAudit, requireWholeEstate } from '@trisage/local/identity';
import { columnsIn, type CsvMapping, NAMING_FIELDS } from '@trisage/scanner-parsers';
import { Clock, Database, invalid, notFound, Refusal } from '@trisage/server/platform';
import { nameKey, plainName, quoted } from '@trisage/text-streams';
import type { Repository } from 'typeorm';
import { CsvMappingEntity } from './entities';
import type { MappingChanges } from './mapping.dto';

/** Every import is compared with all of them. */
const MOST_MAPPINGS = 200;
const A_CHANGE = 'A change to the mappings';

type Settings = Omit<CsvMapping, 'id'>;

const BLANK: Settings = {
  name: '',
  header: [],
  columns: {},
  severities: {},
  statuses: {},
  isComplete: false,
};

/** The saved ways to read CSV files. They apply to everyone's uploads, so no single team may change them. */
@Injectable()
export class CsvMappings {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly estate: Estate,
  ) {}

  list(): Promise<CsvMapping[]> {
    return this.database.repository(CsvMappingEntity).find({ order: { name: 'ASC' } });
  }

  async named(name: string): Promise<CsvMapping> {
    const found = (await this.list()).find((one) => nameKey(one.name) === nameKey(name));
    if (!found) throw invalid('mapping', `There is no mapping named ${quoted(name)}.`);
    return found;
  }

  create(caller: Caller, given: MappingChanges): Promise<CsvMapping> {
    return this.change(caller, 'create', null, (rows, all) => {
      if (all.length >= MOST_MAPPINGS)
        throw new Refusal('conflict', `There may be ${MOST_MAPPINGS} mappings at most. Delete one first.`);
      return rows.save(rows.create(checked(BLANK, given, all)));
    });
  }

  update(caller: Caller, id: number, changes: MappingChanges): Promise<CsvMapping> {
    return this.change(caller, 'update', id, async (rows, all) => {
      const others = all.filter((one) => one.id !== id);
      const settings = checked(byId(all, id), changes, others);
      await rows.update(id, settings);
      return { id, ...settings };
    });
  }

  async delete(caller: Caller, id: number): Promise<CsvMapping> {
    await this.refuseIfNeeded(caller, id);
    return this.change(caller, 'delete', id, async (rows, all) => {
      await rows.delete(id);
      return byId(all, id);
    });
  }

  /** Only its own files can close a mapping's findings. */
  private async refuseIfNeeded(caller: Caller, id: number): Promise<void> {
    requireWholeEstate(caller, A_CHANGE);
    const { name } = byId(await this.list(), id);
    const { findings } = this.estate.read(caller.scope);
    let count = 0;
    for await (const some of findings.batches({ scanner: 'csv', state: ['open', 'accepted'] }))
      count += some.filter(({ history }) => mappingIdsOf(history).includes(id)).length;
    if (count > 0)
      throw new Refusal(
        'conflict',
        `Findings that are open or accepted, and need the mapping ${quoted(name)} to be closed: ${count}. First import a file that calls them fixed, dismiss them, or undo their imports.`,
      );
  }

  private change(
    caller: Caller,
    verb: 'create' | 'update' | 'delete',
    id: number | null,
    write: (rows: Repository<CsvMappingEntity>, all: CsvMapping[]) => Promise<CsvMapping>,
  ): Promise<CsvMapping> {
    requireWholeEstate(caller, A_CHANGE);
    return this.database.withLock('csv-mappings', async () => {
      const all = await this.list();
      const before = id === null ? null : byId(all, id);
      return this.database.transaction(async (sql) => {
        const mapping = await write(sql.repository(CsvMappingEntity), all);
        const after = verb === 'delete' ? null : mapping;
        const change = { action: `mapping.${verb}`, subject: mapping.name, before, after };
        await recordInAudit(sql, caller, this.clock.now(), [change]);
        return mapping;
      });
    });
  }
}

function byId(all: readonly CsvMapping[], id: number): CsvMapping {
  const found = all.find((one) => one.id === id);
  if (!found) throw notFound(`There is no mapping ${id}.`);
  return found;
}

function checked(held: Settings, changes: MappingChanges, others: readonly CsvMapping[]): Settings {
  const { name = held.name, columns = held.columns, isComplete = held.isComplete } = changes;
  const { severities = held.severities, statuses = held.statuses } = changes;
  const header = columnsIn(changes.header ?? held.header);
  if (name === '') throw invalid('name', 'name is required.');
  if (others.some((other) => nameKey(other.name) === nameKey(name)))
    throw new Refusal('conflict', 'name is already that of another mapping.', 'name');
  if (!NAMING_FIELDS.some((field) => columns[field]))
    throw invalid('columns', 'columns must include one for the title, the rule or the CVEs.');

  const spellings = new Map(header.map((column) => [plainName(column), column]));
  const spelt = Object.entries(columns).map(([field, column]) => {
    const known = spellings.get(plainName(column));
    if (known === undefined) throw invalid('header', `header lacks the column ${quoted(column)}.`);
    return [field, known] as const;
  });
  return { name, header, columns: Object.fromEntries(spelt), severities, statuses, isComplete };
}
