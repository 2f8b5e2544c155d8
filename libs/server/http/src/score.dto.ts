import type { Layers } from '@trisage/tris-scoring';
import { Field } from './response-fields';

/** Both servers explain a score in this shape. */
export class ScoreLayers implements Layers {
  @Field('integer') intrinsic!: number;
  @Field('integer') threat!: number;
  @Field('integer') temporal!: number;
  @Field('integer') validation!: number;
  @Field('integer') intelligence!: number;
  @Field('integer') exposure!: number;
  @Field('integer') business!: number;
}

export class BandCounts {
  @Field('integer') ACT!: number;
  @Field('integer') ATTEND!: number;
  @Field('integer') TRACK!: number;
  @Field('integer') MONITOR!: number;
}
