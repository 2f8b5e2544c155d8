import { ActionIcon, Button, Checkbox, Group, Paper, Text } from '@mantine/core';
import { useListState } from '@mantine/hooks';
import { ArrowDown, ArrowUp, Plus, Trash2, UserCog } from 'lucide-react';
import type { ReactNode } from 'react';
import { Form } from '../../shared/form';
import { plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Empty, Loaded } from '../../shared/states';
import { api, client } from '../api';
import { FormPanel } from './form-panel';
import { type Rule, RuleInputs } from './rule-inputs';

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
