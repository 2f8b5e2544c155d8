import { Checkbox, NativeSelect, Text, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FieldProps, FormValues } from '../../shared/form';
import { day, words } from '../../shared/format';
import type { Schemas } from '../api';
import { NameInput } from '../name-input';

type Update = Schemas['FindingUpdateBody'];

export const VERBS = {
  assign: 'Assign',
  accepted: 'Accept the risk',
  extend: 'Extend',
  dismissed: 'Dismiss',
  open: 'Withdraw the decision',
};
export type Handling = keyof typeof VERBS;

const KEEP = 'leave as it is';

const JUSTIFICATIONS: NonNullable<Update['justification']>[] = [
  'component_not_present',
  'vulnerable_code_not_present',
  'vulnerable_code_not_in_execute_path',
  'vulnerable_code_cannot_be_controlled_by_adversary',
  'inline_mitigations_already_exist',
];

interface HandlingFieldsProps {
  handling: Handling;
  /** With one finding the form starts from its values. With several, what is left empty stays as it is. */
  finding?: Schemas['Finding'];
  /** Those across which the decision can be made an exception. */
  tags: string[];
  field: FieldProps;
}

export function HandlingFields({ handling, finding, tags, field }: HandlingFieldsProps): ReactNode {
  const held =
    finding?.decision?.state === (handling === 'extend' ? 'accepted' : handling) ? finding.decision : null;
  const placeholder = finding ? undefined : KEEP;
  const until = { type: 'date', label: 'Until', min: day(new Date().toISOString()), ...field('expiresAt') };
  const reason = { label: 'Reason', defaultValue: held?.reason, ...field('reason') };
  const reach = tags.length > 0 && (
    <NativeSelect
      label="Applies to"
      description="An exception covers this check on every asset with the tag, now or later."
      data={[
        { value: '', label: 'This finding only' },
        ...tags.map((tag) => ({ value: tag, label: `Every asset tagged ${tag}` })),
      ]}
      {...field('tag')}
    />
  );
  switch (handling) {
    case 'assign':
      return (
        <>
          <NameInput
            label="Assignee"
            description={finding && 'Empty it to hand the finding back to its asset’s owner.'}
            suggests={['assignees', 'owners']}
            defaultValue={finding?.assignee ?? ''}
            placeholder={placeholder}
            data-autofocus
            {...field('assignee')}
          />
          {!finding && <Checkbox name="handBack" label="Hand them back to their assets’ owners instead" />}
          <TextInput
            label="Ticket"
            defaultValue={finding?.ticket ?? ''}
            placeholder={placeholder}
            {...field('ticket')}
          />
        </>
      );
    case 'accepted':
      return (
        <>
          <Textarea required data-autofocus {...reason} />
          <TextInput
            description="90 days by default, unless the settings allow less. It also ends if one of the CVEs enters KEV."
            {...until}
          />
          {reach}
        </>
      );
    case 'extend':
      return (
        <>
          <TextInput
            required
            data-autofocus
            defaultValue={held?.expiresAt ? day(held.expiresAt) : ''}
            {...until}
          />
          <Textarea placeholder={placeholder} {...reason} />
        </>
      );
    case 'dismissed':
      return (
        <>
          <Textarea description="Why this is a false positive." required data-autofocus {...reason} />
          <NativeSelect
            label="Justification, for OpenVEX"
            data={[
              { value: '', label: 'None' },
              ...JUSTIFICATIONS.map((value) => ({ value, label: words(value) })),
            ]}
            defaultValue={held?.justification ?? ''}
            {...field('justification')}
          />
          {reach}
        </>
      );
    case 'open':
      return (
        <Text size="sm">
          {finding ? 'It' : 'They'} will count as open again, unless an exception applies.
        </Text>
      );
  }
}

export function updateOf(handling: Handling, { text, changed }: FormValues): Update {
  const given = (name: string): string | undefined => text(name) ?? undefined;
  const edited = (name: string): string | null | undefined => (changed(name) ? text(name) : undefined);
  if (handling === 'assign')
    return { assignee: text('handBack') ? null : edited('assignee'), ticket: edited('ticket') };
  return {
    state: handling === 'extend' ? undefined : handling,
    reason: given('reason'),
    expiresAt: given('expiresAt'),
    justification: JUSTIFICATIONS.find((known) => known === text('justification')),
    tag: given('tag'),
  };
}
