import {
  ActionIcon,
  Button,
  Checkbox,
  Group,
  NativeSelect,
  Paper,
  SimpleGrid,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import { useListState } from '@mantine/hooks';
import { ArrowDown, ArrowUp, Plus, Trash2, UserCog } from 'lucide-react';
import type { ReactNode } from 'react';
import { type FieldProps, Form } from '../../shared/form';
import { plural, words } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Empty, Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { FormPanel } from './form-panel';

type Rule = Schemas['OwnerRules']['rules'][number];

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

export function OwnerRules(): ReactNode {
  return (
    <FormPanel
      wide
      title="Owner rules"
      about="The first rule that a new asset meets gives it an owner, tags and context. An empty condition matches every asset."
    >
      <Loaded query={api.useQuery('get', '/api/assets/owner-rules')}>
        {({ rules }) => <RulesForm held={rules} />}
      </Loaded>
    </FormPanel>
  );
}

function RulesForm({ held }: { held: Rule[] }): ReactNode {
  const [rules, list] = useListState(held);
  const add = (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => list.append({})}>
      Add a rule
    </Button>
  );
  if (rules.length + held.length === 0)
    return (
      <Empty icon={UserCog} title="No rules yet" action={add}>
        With rules, the findings of a new host go straight to the team that can fix them.
      </Empty>
    );
  return (
    <Form
      action="Save"
      aside={add}
      onSubmit={async ({ text }) => {
        const applyToExisting = text('applyToExisting') !== null;
        const { data } = await client.POST('/api/assets/owner-rules', { body: { rules, applyToExisting } });
        announce(
          data && applyToExisting ? `Saved. ${plural(data.assetsChanged, 'asset')} changed.` : 'Saved.',
        );
      }}
    >
      {(field) => (
        <>
          {rules.map((rule, index) => (
            <Paper key={index} withBorder p="sm" role="group" aria-label={`Rule ${index + 1}`}>
              <Group gap={4} mb={4}>
                <Text size="sm" fw={600} flex={1}>
                  Rule {index + 1}
                </Text>
                <ActionIcon
                  variant="default"
                  aria-label="Move up"
                  disabled={index === 0}
                  onClick={() => list.swap({ from: index, to: index - 1 })}
                >
                  <ArrowUp size={15} />
                </ActionIcon>
                <ActionIcon
                  variant="default"
                  aria-label="Move down"
                  disabled={index === rules.length - 1}
                  onClick={() => list.swap({ from: index, to: index + 1 })}
                >
                  <ArrowDown size={15} />
                </ActionIcon>
                <ActionIcon variant="default" aria-label="Remove" onClick={() => list.remove(index)}>
                  <Trash2 size={15} />
                </ActionIcon>
              </Group>
              <RuleInputs
                rule={rule}
                field={(name) => field(`rules[${index}].${name}`)}
                onChange={(changes) => list.setItem(index, { ...rule, ...changes })}
              />
            </Paper>
          ))}
          <Checkbox name="applyToExisting" label="Also fill in what my present assets lack" />
        </>
      )}
    </Form>
  );
}

function RuleInputs({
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
