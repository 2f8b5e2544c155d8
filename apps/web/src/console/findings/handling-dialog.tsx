import { Button, Group, Modal, NativeSelect, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { FormEvent, ReactNode } from 'react';
import { day, plural, words } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Failure } from '../../shared/states';
import { client, type Schemas } from '../api';
import { inBatches } from '../selection';

type Update = Omit<Schemas['FindingsUpdateBody'], 'ids'>;

export const VERBS = {
  assign: 'Assign',
  accepted: 'Accept the risk',
  dismissed: 'Dismiss',
  open: 'Withdraw the decision',
};
export type Handling = keyof typeof VERBS;

const JUSTIFICATIONS: NonNullable<Update['justification']>[] = [
  'component_not_present',
  'vulnerable_code_not_present',
  'vulnerable_code_not_in_execute_path',
  'vulnerable_code_cannot_be_controlled_by_adversary',
  'inline_mitigations_already_exist',
];

const FIELDS: Record<Handling, ReactNode> = {
  assign: (
    <>
      <TextInput
        name="assignee"
        label="Assignee"
        description="Leave it empty to hand them back to the asset’s owner."
        data-autofocus
      />
      <TextInput name="ticket" label="Ticket" description="Leave it empty to keep any that they have." />
    </>
  ),
  accepted: (
    <>
      <Textarea name="reason" label="Reason" required data-autofocus />
      <TextInput
        name="expiresAt"
        type="date"
        min={day(new Date().toISOString())}
        label="Until"
        description="90 days by default. It also ends if one of the CVEs enters KEV."
      />
    </>
  ),
  dismissed: (
    <>
      <Textarea
        name="reason"
        label="Reason"
        description="Why this is a false positive."
        required
        data-autofocus
      />
      <NativeSelect
        name="justification"
        label="Justification, for OpenVEX"
        data={[
          { value: '', label: 'None' },
          ...JUSTIFICATIONS.map((value) => ({ value, label: words(value) })),
        ]}
      />
    </>
  ),
  open: <Text size="sm">They will count as open again.</Text>,
};

interface HandlingDialogProps {
  handling: Handling;
  ids: number[];
  onClose(): void;
  onDone?(): void;
}

export function HandlingDialog({ handling, ids, onClose, onDone }: HandlingDialogProps): ReactNode {
  const findings = plural(ids.length, 'finding');
  const saving = useMutation({
    meta: { quiet: true },
    mutationFn: (update: Update) =>
      inBatches(ids, (batch) => client.POST('/api/findings/batch', { body: { ...update, ids: batch } })),
    onSuccess() {
      announce(`Updated ${findings}.`);
      onClose();
      onDone?.();
    },
  });
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const given = Object.fromEntries(
      [...new FormData(event.currentTarget)].filter(([, value]) => value !== ''),
    );
    saving.mutate(handling === 'assign' ? { assignee: null, ...given } : { state: handling, ...given });
  };
  return (
    <Modal opened onClose={onClose} title={`${VERBS[handling]}: ${findings}`} zIndex={300}>
      <form onSubmit={submit}>
        <Stack gap="sm">
          {FIELDS[handling]}
          {saving.error && <Failure error={saving.error} />}
          <Group justify="flex-end">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={saving.isPending}>
              {VERBS[handling]}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
