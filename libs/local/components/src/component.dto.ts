import { IntersectionType } from '@nestjs/swagger';
import {
  type ComponentPage,
  type ComponentView,
  OwnershipQuery,
  type VersionInUse,
} from '@trisage/local/estate';
import { Field, flag, Input, NullableField, PageQuery, text } from '@trisage/server/http';

export class ComponentsQuery extends IntersectionType(OwnershipQuery, PageQuery) {
  @Input(text(200), { description: 'Words to find in the name, source package, package URL or CPE name.' })
  q?: string;
  @Input(text(100), {
    description: "Only those that an advisory about this CVE covers. An advisory's own id works too.",
  })
  cve?: string;
  @Input(text(200), {
    description: 'A version, or a range such as ">=2.0, <2.17.1". Those of unknown version pass too.',
  })
  version?: string;
  @Input(flag, { description: '0 gives only those that could not be checked.' }) checked?: boolean;
}

class Component implements ComponentView {
  @Field('integer') assetId!: number;
  @Field('text') asset!: string;
  @NullableField('text') owner!: string | null;
  @Field('text', "The asset's line, such as a tag or a branch.") line!: string;
  @Field('text', '`sbom`, or the scanner that listed it.') source!: string;
  @Field('time') listedAt!: string;
  @NullableField('text', 'As the file wrote it.') purl!: string | null;
  @NullableField('text', 'Only for a product that has no more exact package URL.') cpe!: string | null;
  @Field('text') name!: string;
  @NullableField('text') version!: string | null;
  @NullableField('text') path!: string | null;
  @Field('boolean', 'If false, having no advisories does not mean that it is clean.') checked!: boolean;
  @NullableField('text') notCheckedBecause!: string | null;
  @Field(['text'], 'Every OSV record whose ranges hold it, before aliases are merged or any is set aside.')
  advisories!: string[];
}

class ComponentVersion implements VersionInUse {
  @Field('text') name!: string;
  @NullableField('text') version!: string | null;
  @Field('integer') assets!: number;
}

export class ComponentsPage implements ComponentPage {
  @Field('integer') total!: number;
  @Field('integer', 'How many assets have them.') assets!: number;
  @Field('integer') notChecked!: number;
  @Field([ComponentVersion], 'With `q` or `cve`, the hundred most used versions among all pages.')
  versions!: ComponentVersion[];
  @Field([Component], "By the assets' names, and then their own.") components!: Component[];
}
