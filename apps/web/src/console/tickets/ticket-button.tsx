import { Button, NativeSelect, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { FormDialog } from '../../shared/form-dialog';
import { plural, someOf } from '../../shared/format';
import { announce } from '../../shared/mount';
import { api, client, type Schemas } from '../api';

/** It shows only where there is a tracker to use. */
export function TicketButton({
  ids,
  onDialog,
}: {
  ids: number[];
  onDialog?(isOpen: boolean): void;
}): ReactNode {
  const trackers = api.useQuery('get', '/api/tickets/trackers').data?.trackers ?? [];
  const [isOpen, setOpen] = useState(false);
  const show = (opens: boolean): void => {
    setOpen(opens);
    onDialog?.(opens);
  };
  if (trackers.length === 0) return null;
  return (
    <>
      <Button size="xs" variant="default" onClick={() => show(true)}>
        Make a ticket
      </Button>
      {isOpen && (
        <FormDialog
          title={`Make a ticket: ${plural(ids.length, 'finding')}`}
          action="Make it"
          onClose={() => show(false)}
          onSubmit={async ({ raw }) => {
            const body = { webhookId: Number(raw('webhookId')), findingIds: ids };
            const { data } = await client.POST('/api/tickets', { body });
            if (data) announce(outcomeOf(data));
          }}
        >
          {(field) => (
            <>
              <NativeSelect
                label="Tracker"
                data={trackers.map(({ id, name, owner }) => ({
                  value: String(id),
                  label: owner ? `${name} (${owner})` : name,
                }))}
                {...field('webhookId')}
              />
              <Text size="sm" c="dimmed">
                Each fix gets one ticket for each team. Findings whose fix already has a ticket are added to
                it.
              </Text>
            </>
          )}
        </FormDialog>
      )}
    </>
  );
}

function outcomeOf({ total, created, tickets }: Schemas['RequestedTickets']): string {
  const keys = tickets.flatMap(({ key }) => key ?? []);
  const waiting = tickets.filter(({ state }) => state === 'pending').length;
  return [
    keys.length > 0 && `${someOf(keys, 3)}.`,
    total > created && `${plural(total - created, 'ticket')} existed already.`,
    created > 0 && waiting === 0 && `${plural(created, 'ticket is', 'tickets are')} new.`,
    waiting > 0 &&
      `${plural(waiting, 'ticket is', 'tickets are')} not in the tracker yet. The Tickets page says why.`,
  ]
    .filter(Boolean)
    .join(' ');
}
