import { Button, Group, Modal, NativeSelect, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { BANDS } from '../../shared/band';
import { day } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Failure } from '../../shared/states';
import { client, type Schemas } from '../api';
import { useSession } from '../session';

type Finding = Schemas['Finding'];
type Update = Schemas['FindingUpdateBody'];

export function OverrideButton({
  finding,
  onDialog,
}: {
  finding: Finding;
  onDialog(isOpen: boolean): void;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const open = (wanted: boolean): void => {
    setOpen(wanted);
    onDialog(wanted);
  };
  const isRunning = finding.state === 'open' && (finding.severity !== 'info' || finding.cveIds.length > 0);
  if (!useSession().can('triage') || !(isRunning || finding.override)) return null;
  return (
    <>
      <Button size="xs" variant="default" onClick={() => open(true)}>
        Override
      </Button>
      {isOpen && <OverrideDialog finding={finding} onClose={() => open(false)} />}
    </>
  );
}

function OverrideDialog({ finding, onClose }: { finding: Finding; onClose(): void }): ReactNode {
  const { id, override } = finding;
  const heldDay = override?.dueAt ? day(override.dueAt) : '';
  const [band, setBand] = useState<string>(override?.band ?? '');
  const [dueDay, setDueDay] = useState(heldDay);
  const [reason, setReason] = useState(override?.reason ?? '');
  const saving = useMutation({
    meta: { quiet: true },
    mutationFn: (body: Update) => client.POST('/api/findings/{id}', { params: { path: { id } }, body }),
    onSuccess(_answer, body) {
      announce(body.reason ? 'Saved the override.' : 'Withdrew the override.');
      onClose();
    },
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    saving.mutate({
      band: BANDS.find((known) => known === band) ?? null,
      // An untouched deadline is not sent, because it may have passed.
      ...(dueDay !== heldDay && { dueAt: dueDay || null }),
      reason,
    });
  };
  return (
    <Modal opened onClose={onClose} title="Override the band or the deadline" zIndex={300}>
      <form onSubmit={submit}>
        <Stack gap="sm">
          <NativeSelect
            label="Band"
            value={band}
            onChange={(event) => setBand(event.currentTarget.value)}
            data={[{ value: '', label: `As computed (${override?.computedBand ?? finding.band})` }, ...BANDS]}
            data-autofocus
          />
          <TextInput
            type="date"
            label="Deadline"
            description="Leave it empty to let the band set it."
            value={dueDay}
            onChange={(event) => setDueDay(event.currentTarget.value)}
          />
          <Textarea
            label="Reason"
            required
            value={reason}
            onChange={(event) => setReason(event.currentTarget.value)}
          />
          <Text size="xs" c="dimmed">
            Only an admin can lower a band or extend a deadline. An override ends if one of the CVEs enters
            KEV, unless its band is ACT.
          </Text>
          {saving.error && <Failure error={saving.error} />}
          <Group justify="flex-end">
            {override && (
              <Button variant="default" mr="auto" onClick={() => saving.mutate({ band: null, dueAt: null })}>
                Withdraw
              </Button>
            )}
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={saving.isPending} disabled={!band && !dueDay}>
              Save
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
