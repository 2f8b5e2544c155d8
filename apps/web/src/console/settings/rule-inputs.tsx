import { NativeSelect, SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FieldProps } from '../../shared/form';
import { words } from '../../shared/format';
import type { Schemas } from '../api';

export type Rule = Schemas['OwnerRules']['rules'][number];

const FLAGS = { Yes: true, No: false };
const valuesOf = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [words(name), name]));
const LEVELS = valuesOf('low', 'medium', 'high', 'critical');
const CONTEXT: [field: keyof NonNullable<Rule['context']>, choices: Record<string, string | boolean>][] = [
  ['internet_facing', FLAGS],
  ['reachable', FLAGS],
  ['compensating_controls', FLAGS],
  ['asset_criticality', LEVELS],
  ['business_impact', LEVELS],
  ['data_classification', valuesOf('public', 'internal', 'confidential', 'restricted')],
];
const TEXTS = [
  ['cidr', 'If its address is in', '192.0.2.0/24'],
  ['name', 'and its name is like', 'web-*.example.com'],
  ['os', 'and its system has', 'Windows'],
  ['owner', 'Its owner is', 'Web team'],
] as const;

export function RuleInputs({
  rule,
  field,
  onChange,
}: {
  rule: Rule;
  field: FieldProps;
  onChange(changes: Rule): void;
}): ReactNode {
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 3, lg: 5 }} spacing="xs">
        {TEXTS.map(([name, label, example]) => (
          <TextInput
            key={name}
            size="xs"
            label={label}
            placeholder={`e.g. ${example}`}
            value={rule[name] ?? ''}
            onChange={({ target }) => onChange({ [name]: target.value })}
            {...field(name)}
          />
        ))}
        <TagsInput
          size="xs"
          label="Its tags are"
          value={rule.tags ?? []}
          onChange={(tags) => onChange({ tags })}
        />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 2, xs: 3, lg: 6 }} spacing="xs" mt="xs">
        {CONTEXT.map(([name, choices]) => (
          <NativeSelect
            key={name}
            size="xs"
            label={words(name)}
            data={['Not set', ...Object.keys(choices)]}
            value={Object.keys(choices).find((label) => choices[label] === rule.context?.[name]) ?? 'Not set'}
            onChange={({ target }) =>
              onChange({ context: { ...rule.context, [name]: choices[target.value] } })
            }
          />
        ))}
      </SimpleGrid>
    </>
  );
}
