import type { Chain as KnownChain, ChainEvidence as Evidence } from '@trisage/chain-facts';
import { Field, NullableField } from './response-fields';

class ChainEvidence implements Evidence {
  @Field('text') source!: string;
  @Field('text') text!: string;
  @NullableField('text') url!: string | null;
}

/** Both servers show a chain in this shape. */
export class Chain implements KnownChain {
  @Field('text') id!: string;
  @Field(
    { oneOf: ['validated', 'reported', 'derived'] },
    'Run in a lab; said by a source; or only a fit of the facts.',
  )
  kind!: KnownChain['kind'];
  @NullableField('text') platform!: string | null;
  @Field(['text'], 'CVE ids, in order where that is known.') steps!: string[];
  @Field([ChainEvidence]) evidence!: ChainEvidence[];
}
