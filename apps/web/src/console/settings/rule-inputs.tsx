import { NativeSelect, SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FieldProps } from '../../shared/form';
import type { Schemas } from '../api';
import { CONTEXT_FIELDS, contextWord } from '../assets/context-fields';

export type Rule = Schemas['OwnerRules']['rules'][number];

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
        {CONTEXT_FIELDS.map(({ name, label, values }) => (
          <NativeSelect
            key={name}
            size="xs"
            label={label}
            data={[undefined, ...values].map(contextWord)}
            value={contextWord(rule.context?.[name])}
            onChange={({ target }) =>
              onChange({
                context: {
                  ...rule.context,
                  [name]: values.find((value) => contextWord(value) === target.value),
                },
              })
            }
          />
        ))}
      </SimpleGrid>
    </>
  );
}
