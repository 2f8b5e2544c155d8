import {
  Column,
  type ColumnOptions,
  type ColumnType,
  DataSource,
  DefaultNamingStrategy,
  type EntityMetadata,
  type EntityTarget,
  getMetadataArgsStorage,
  type Repository,
} from 'typeorm';
import { EntityMetadataBuilder } from 'typeorm/metadata-builder/EntityMetadataBuilder.js';
import { type Columns, insertRows } from './bulk-rows';
import type { Queryable } from './sql';

export function NullableColumn(type: ColumnType, options: ColumnOptions = {}): PropertyDecorator {
  return Column({ ...options, type, nullable: true });
}

/** A time as ISO text, which is how SQL rows give it too. */
export function TimeColumn(options: ColumnOptions = {}): PropertyDecorator {
  const transformer = {
    to: (time: unknown) => time,
    from: (time: Date | null) => time && time.toISOString(),
  };
  return Column('timestamptz', { ...options, transformer });
}

export class SnakeCaseNaming extends DefaultNamingStrategy {
  override columnName(property: string, given: string | undefined): string {
    return given ?? property.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  }
}

/** Learns each entity on first use: its library keeps it private, and commands load libraries after they connect. */
export class LazyDataSource extends DataSource {
  protected override findMetadata(target: EntityTarget<object>): EntityMetadata | undefined {
    if (typeof target === 'function' && !this.entityMetadatasMap.has(target)) {
      for (const metadata of new EntityMetadataBuilder(this, getMetadataArgsStorage()).build([target]))
        this.entityMetadatasMap.set(target, metadata);
    }
    return super.findMetadata(target);
  }
}

/** The columns that an entity writes, for the statements that move thousands of rows. */
export function columnsOf<Row extends object>({ metadata }: Repository<Row>): Columns<Partial<Row>> {
  const written = metadata.columns.filter(({ isGenerated }) => !isGenerated);
  return Object.fromEntries(
    written.map(({ databaseName, type, isArray, propertyName }) => [
      databaseName,
      [
        `${type as string}${isArray ? '[]' : ''}` as Columns<Row>[string][0],
        (row) => row[propertyName as keyof Row],
      ],
    ]),
  );
}

/** As `insert`, but in one statement however many rows there are. With `key`, a row that exists is overwritten. */
export function insertAll<Row extends object>(
  sql: Queryable,
  entity: new () => Row,
  rows: readonly Omit<Row, 'id'>[],
  key?: string,
): Promise<void> {
  const repository = sql.repository(entity);
  return insertRows(sql, repository.metadata.tableName, columnsOf(repository), rows as Partial<Row>[], key);
}
