import { Button, Fieldset, Group, NativeSelect, NumberInput, TextInput } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { words } from '../../shared/format';
import type { Schemas } from '../api';

type Choice = Schemas['ChosenPolicy'];

const BY_BAND = { ACT: 168, ATTEND: 720, TRACK: 2160, MONITOR: 8760 };
const BY_RATING = { critical: 168, high: 720, medium: 2160, low: 8760 };

interface CustomPoliciesProps {
  policies: Choice[];
  onChange(policies: Choice[]): void;
}

export function CustomPolicies({ policies, onChange }: CustomPoliciesProps): ReactNode {
  return (
    <>
      {policies.map((choice, index) => (
        <CustomPolicy
          key={index}
          name={`Custom policy ${index + 1}`}
          choice={choice}
          onChange={(changed) =>
            onChange(policies.flatMap((held) => (held === choice ? (changed ?? []) : held)))
          }
        />
      ))}
      <Group>
        <Button
          size="xs"
          variant="default"
          leftSection={<Plus size={14} />}
          onClick={() => onChange([...policies, { policy: 'custom', tag: null, hours: BY_BAND }])}
        >
          Add a custom policy
        </Button>
      </Group>
    </>
  );
}

interface CustomPolicyProps {
  name: string;
  choice: Choice;
  /** Null removes it. */
  onChange(choice: Choice | null): void;
}

function CustomPolicy({ name, choice, onChange }: CustomPolicyProps): ReactNode {
  const { tag, hours = {} } = choice;
  const isByBand = 'ACT' in hours;
  return (
    <Fieldset legend={name}>
      <Group gap="xs" align="flex-end">
        <NativeSelect
          size="xs"
          label="Goes by"
          data={[
            { value: 'band', label: 'The band' },
            { value: 'rating', label: "The scanner's rating" },
          ]}
          value={isByBand ? 'band' : 'rating'}
          onChange={({ target }) => {
            const held = Object.values(hours);
            const levels = Object.entries(target.value === 'band' ? BY_BAND : BY_RATING);
            onChange({
              ...choice,
              hours: Object.fromEntries(levels.map(([level, usual], at) => [level, held[at] ?? usual])),
            });
          }}
        />
        <TextInput
          size="xs"
          label="Assets with the tag"
          placeholder="All assets"
          value={tag ?? ''}
          onChange={({ target }) => onChange({ ...choice, tag: target.value || null })}
        />
        <Button size="xs" variant="subtle" onClick={() => onChange(null)}>
          Remove
        </Button>
      </Group>
      <Group gap="xs" mt="xs" grow>
        {Object.entries(hours).map(([level, allowed], at, all) => (
          <NumberInput
            key={level}
            size="xs"
            label={`${isByBand ? level : words(level)}, in hours`}
            description={`${Number((allowed / 24).toFixed(1))} days`}
            inputWrapperOrder={['label', 'input', 'description', 'error']}
            error={allowed < (all[at - 1]?.[1] ?? 0) && 'Less than the one before'}
            required
            withAsterisk={false}
            hideControls
            allowDecimal={false}
            allowNegative={false}
            value={allowed || ''}
            onChange={(value) => onChange({ ...choice, hours: { ...hours, [level]: Number(value) } })}
          />
        ))}
      </Group>
    </Fieldset>
  );
}
