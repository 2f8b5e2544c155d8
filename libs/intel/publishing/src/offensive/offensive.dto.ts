import type { CveTechnique } from '@trisage/actor-intel';
import type { CveIntel } from '@trisage/server/catalog';
import { Field, NullableField } from '@trisage/server/http';

class ExploitLink {
  @Field('text', 'The index or record that lists it.') source!: string;
  @Field('text') maturity!: string;
  @NullableField('text') title!: string | null;
  @Field('text') url!: string;
  @NullableField('day') published!: string | null;
}

class TechniqueLink {
  @Field('text') id!: string;
  @NullableField('text') name!: string | null;
  @Field('text', 'Its part in an attack, such as exploitation_technique or primary_impact.') role!: string;
  @Field(['text']) sources!: string[];
  @Field('text') url!: string;
}

export class OffensiveIntel {
  @Field('text') cve_id!: string;
  @Field([ExploitLink], 'Links only, never code.') exploits!: ExploitLink[];
  @Field([TechniqueLink], 'From MITRE ATT&CK.') techniques!: TechniqueLink[];
}

export function toOffensiveIntel({ record, exploits }: CveIntel, techniques: CveTechnique[]): OffensiveIntel {
  return {
    cve_id: record.id,
    exploits: exploits
      .filter(({ url }, index) => exploits.findIndex((other) => other.url === url) === index)
      .map(({ source, maturity, title, url, publishedOn }) => ({
        source,
        maturity,
        title,
        url,
        published: publishedOn,
      })),
    techniques: techniques.map(({ id, name, role, sources }) => ({
      id,
      name,
      role,
      sources,
      url: `https://attack.mitre.org/techniques/${id.replace('.', '/')}/`,
    })),
  };
}
