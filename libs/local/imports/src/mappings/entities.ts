import type { CsvMapping } from '@trisage/scanner-parsers';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('csv_mapping')
export class CsvMappingEntity implements CsvMapping {
  /** Its findings are stored under it, so a new name changes nothing about them. */
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @Column('text', { array: true }) header!: string[];
  @Column('json') columns!: CsvMapping['columns'];
  @Column('json') severities!: CsvMapping['severities'];
  @Column('json') statuses!: CsvMapping['statuses'];
  @Column('boolean') isComplete!: boolean;
}
