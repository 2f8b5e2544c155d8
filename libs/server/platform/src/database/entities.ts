import {
  Column,
  type ColumnOptions,
  type ColumnType,
  DataSource,
  DefaultNamingStrategy,
  type EntityMetadata,
  type EntityTarget,
  getMetadataArgsStorage,
} from 'typeorm';
import { EntityMetadataBuilder } from 'typeorm/metadata-builder/EntityMetadataBuilder.js';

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
