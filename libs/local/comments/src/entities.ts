import { TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('finding_comment')
export class CommentEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') findingId!: number;
  @Column('text') author!: string;
  @Column('text') text!: string;
  @TimeColumn() createdAt!: string;
}
