import { distinct } from '@trisage/collections';
import type { CveIntel } from '@trisage/server/catalog';
import { Field, NullableField } from '@trisage/server/http';

/** What the sources say about fixing a CVE. No model has a part in it. */
export class FixFacts {
  @Field(['text'], 'The first unaffected versions of the flawed product.') fixedVersions!: string[];
  @Field(['text'], 'References tagged as a patch.') patchLinks!: string[];
  @Field(['text'], 'Other references tagged as a vendor advisory, a mitigation or release notes.')
  advisoryLinks!: string[];
  @NullableField('text', "CISA's required action, from KEV.") requiredAction!: string | null;
  @NullableField('day', "CISA's deadline for US federal agencies.") kevDueDate!: string | null;
}

export function fixFactsOf({ record, kev, fixedVersions }: CveIntel): FixFacts {
  // Clients show these as links, so a feed must not be able to put a script's address among them.
  const links = record.references.filter(({ url }) => /^https?:\/\//i.test(url));
  const tagged = (...wanted: string[]): string[] =>
    distinct(wanted.flatMap((tag) => links.filter(({ tags }) => tags.includes(tag)).map(({ url }) => url)));
  const patchLinks = tagged('Patch');
  return {
    fixedVersions,
    patchLinks,
    advisoryLinks: tagged('Vendor Advisory', 'Mitigation', 'Release Notes').filter(
      (url) => !patchLinks.includes(url),
    ),
    requiredAction: kev?.requiredAction || null,
    kevDueDate: kev?.dueDate ?? null,
  };
}
