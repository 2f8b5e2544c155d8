import { ApiProperty } from '@nestjs/swagger';
import { choice, Field, Input, type InputType, nameText, NullableField } from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { asObject } from '@trisage/text-streams';
import {
  type CustomHours,
  SLA_POLICIES,
  SLA_POLICY_IDS,
  type SlaChoice,
  type SlaPolicyId,
} from '@trisage/tris-scoring';
import { HOURS_SCHEMA, readHours } from './custom-hours';

const MOST_CHOICES = 100;
const tagName = nameText(300);
const bare = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** By its id or name, or by the start of either, such as `FedRAMP` or `PCI DSS`. */
function readPolicy(value: unknown): SlaPolicyId | undefined {
  const given = typeof value === 'string' ? bare(value) : '';
  if (given.length < 3) return undefined;
  return SLA_POLICY_IDS.find((id) =>
    [id, SLA_POLICIES[id].name].some((name) => bare(name).startsWith(given)),
  );
}

function readChoice(value: unknown, place: string): SlaChoice {
  const { policy: named, tag: tagged, hours, ...rest } = asObject(value) ?? { policy: value };
  const [unknown] = Object.keys(rest);
  if (unknown) throw invalid(`${place}.${unknown}`, `${place}.${unknown} is not a known field.`);
  const policy = readPolicy(named);
  if (!policy)
    throw invalid(`${place}.policy`, `${place}.policy must be ${choice(SLA_POLICY_IDS).expected}.`);
  const tag = tagged == null || tagged === '' ? null : tagName.read(tagged)?.toLowerCase();
  if (tag === undefined) throw invalid(`${place}.tag`, `${place}.tag must be ${tagName.expected}.`);
  if (policy === 'custom') return { policy, tag, hours: readHours(hours, `${place}.hours`) };
  if (hours != null) throw invalid(`${place}.hours`, `${place}.hours goes only with the policy custom.`);
  return { policy, tag };
}

const choiceList: InputType<SlaChoice[]> = {
  schema: {
    type: 'array',
    maxItems: MOST_CHOICES,
    items: {
      type: 'object',
      required: ['policy'],
      properties: {
        policy: choice(SLA_POLICY_IDS).schema,
        tag: { type: 'string', nullable: true },
        hours: HOURS_SCHEMA,
      },
    },
  },
  expected: `a list of up to ${MOST_CHOICES} choices, each a policy and optionally a tag`,
  read: (value) =>
    Array.isArray(value) && value.length <= MOST_CHOICES
      ? value.map((one, index) => readChoice(one, `policies[${index}]`))
      : undefined,
};

export class SlaPoliciesBody {
  @Input(choiceList, {
    required: true,
    description: 'Replaces the list. An asset that none covers goes by the bands.',
  })
  policies!: SlaChoice[];
}

export class ChosenPolicy implements SlaChoice {
  @Field({ oneOf: SLA_POLICY_IDS }) policy!: SlaPolicyId;
  @NullableField('text', 'Null for all assets.') tag!: string | null;
  @ApiProperty({ ...HOURS_SCHEMA, selfRequired: false }) hours?: CustomHours;
}

class AvailablePolicy {
  @Field({ oneOf: SLA_POLICY_IDS }) id!: SlaPolicyId;
  @Field('text') name!: string;
  @Field('text') summary!: string;
}

export class SlaPolicyList {
  @Field('integer') total!: number;
  @Field([ChosenPolicy], 'Where several cover an asset, the earliest deadline counts.')
  policies!: ChosenPolicy[];
  @Field([AvailablePolicy]) available!: AvailablePolicy[];
  @Field(['text'], 'Such as of a tag that no asset has.') warnings!: string[];
}

export class SlaPolicyResult extends SlaPolicyList {
  @Field('integer') deadlinesChanged!: number;
}

export function toPolicyList(policies: SlaChoice[], warnings: string[]): SlaPolicyList {
  const available = SLA_POLICY_IDS.map((id) => ({
    id,
    name: SLA_POLICIES[id].name,
    summary: SLA_POLICIES[id].summary,
  }));
  return { total: policies.length, policies, available, warnings };
}
