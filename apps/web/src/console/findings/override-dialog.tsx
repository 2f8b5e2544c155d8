import { Button, NativeSelect, Text, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { BANDS } from '../../shared/band';
import { FormDialog } from '../../shared/form-dialog';
import { day } from '../../shared/format';
import { announce } from '../../shared/mount';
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
  const save = async (body: Update): Promise<void> => {
    const { data } = await client.POST('/api/findings/{id}', { params: { path: { id } }, body });
    if (data?.requestId) return announce('Asked for approval. Until then, the finding stays as it is.');
    announce(data?.override ? 'Saved the override.' : 'Withdrew the override.');
  };
  const withdrawal = useMutation({ mutationFn: () => save({ band: null, dueAt: null }), onSuccess: onClose });
  return (
    <FormDialog
      title="Override the band or the deadline"
      action="Save"
      onClose={onClose}
      onSubmit={async ({ text, changed }) => {
        if (!override && !text('band') && !text('dueAt')) throw new Error('Choose a band or a deadline.');
        await save({
          // The reason alone would not be taken, so it goes with the band.
          band:
            changed('band') || changed('reason')
              ? (BANDS.find((band) => band === text('band')) ?? null)
              : undefined,
          dueAt: changed('dueAt') ? text('dueAt') : undefined,
          reason: ['band', 'dueAt', 'reason'].some(changed) ? (text('reason') ?? undefined) : undefined,
        });
      }}
      aside={
        override && (
          <Button
            variant="default"
            ml="auto"
            loading={withdrawal.isPending}
            onClick={() => withdrawal.mutate()}
          >
            Withdraw
          </Button>
        )
      }
    >
      {(field) => (
        <>
          <NativeSelect
            label="Band"
            defaultValue={override?.band ?? ''}
            data={[{ value: '', label: `As computed (${override?.computedBand ?? finding.band})` }, ...BANDS]}
            data-autofocus
            {...field('band')}
          />
          <TextInput
            type="date"
            label="Deadline"
            description="Leave it empty to let the band set it."
            defaultValue={override?.dueAt ? day(override.dueAt) : ''}
            {...field('dueAt')}
          />
          <Textarea label="Reason" required defaultValue={override?.reason} {...field('reason')} />
          <Text size="xs" c="dimmed">
            Lowering a band or extending a deadline takes an admin. An override ends if one of the CVEs enters
            KEV, unless its band is ACT.
          </Text>
        </>
      )}
    </FormDialog>
  );
}
