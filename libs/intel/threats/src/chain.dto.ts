import { ApiPropertyOptional } from '@nestjs/swagger';
import { BASES, CHAIN_ROLES, type FollowOn, GRANTS, REQUIREMENTS } from '@trisage/chain-facts';
import type { CveIntel } from '@trisage/server/catalog';
import { Chain, Field, flag, Input, NullableField, text } from '@trisage/server/http';

export class FollowOnQuery {
  @Input(flag, { description: 'Keeps only next steps that are in KEV.' }) kev?: boolean;
}

export class ChainsQuery {
  @Input(text(200), { description: "Part of a chain's platform, in any letter case." }) platform?: string;
  @Input(flag, { description: 'Adds pairs of KEV entries whose facts fit. Nobody need have run them.' })
  include_derived?: boolean;
  @Input(flag, { description: 'Adds chains that KEV or ATT&CK report.' }) include_reported?: boolean;
}

export class Prerequisites {
  @NullableField({ oneOf: REQUIREMENTS }, 'What an attacker needs first.') requires!: string | null;
  @Field([{ oneOf: GRANTS }], 'What an attacker gains.') grants!: string[];
}

export class ChainFacts extends Prerequisites {
  @Field('text') cve_id!: string;
  @NullableField({ oneOf: CHAIN_ROLES }) chain_role!: string | null;
  @NullableField('boolean') wormable!: boolean | null;
  @Field({ oneOf: BASES }, 'The vector that the fields below come from.') basis!: string;
  @NullableField('text') cvss_vector!: string | null;
  @NullableField('text') attack_vector!: string | null;
  @NullableField('text') attack_complexity!: string | null;
  @NullableField('text') privileges_required!: string | null;
  @NullableField('text') user_interaction!: string | null;
  @NullableField('boolean') scope_changed!: boolean | null;
  @NullableField('text') confidentiality_impact!: string | null;
  @NullableField('text') integrity_impact!: string | null;
  @NullableField('text') availability_impact!: string | null;
}

export function toChainFacts({ record, chain }: CveIntel): ChainFacts {
  const { vector } = chain;
  return {
    cve_id: record.id,
    requires: chain.requires,
    grants: chain.grants,
    chain_role: chain.role,
    wormable: chain.wormable,
    basis: chain.basis,
    cvss_vector: vector?.baseVector ?? null,
    attack_vector: vector?.attackVector ?? null,
    attack_complexity: vector?.attackComplexity ?? null,
    privileges_required: vector?.privilegesRequired ?? null,
    user_interaction: vector?.userInteraction ?? null,
    scope_changed: vector?.scopeChanged ?? null,
    confidentiality_impact: vector?.impact.confidentiality ?? null,
    integrity_impact: vector?.impact.integrity ?? null,
    availability_impact: vector?.impact.availability ?? null,
  };
}

class Candidate {
  @Field('text') cve_id!: string;
  @Field('boolean', 'Always true: the facts fit, which does not mean that anyone has run the sequence.')
  derived!: true;
  @Field('text') shared_product!: string;
  @Field({ oneOf: [0, 1] }) is_kev!: number;
  @Field('text') reason!: string;
}

export class FollowOns {
  @Field('text') cve_id!: string;
  @Field([Candidate], 'The highest-scoring first.') candidates!: Candidate[];
}

export function toCandidate({ cveId, sharedProduct, isKev, reason }: FollowOn): Candidate {
  return { cve_id: cveId, derived: true, shared_product: sharedProduct, is_kev: isKev ? 1 : 0, reason };
}

export class ChainLists {
  @Field([Chain], 'Run in a lab, and imported by the operator with evidence.') chains!: Chain[];
  @ApiPropertyOptional({ type: [Chain] }) derived?: Chain[];
  @ApiPropertyOptional({ type: [Chain] }) reported?: Chain[];
}
