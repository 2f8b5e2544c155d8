import { Button, Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../../shared/confirm-dialog';
import { day } from '../../shared/format';
import { Panel } from '../../shared/page';
import { client, type Schemas } from '../api';
import { useSession } from '../session';
import { ShortList } from '../short-list';

export function AssetLines({ asset: { id, lines } }: { asset: Schemas['Asset'] }): ReactNode {
  const { can } = useSession();
  const [retiring, setRetiring] = useState<string | null>(null);
  if (lines.length < 2) return null;
  return (
    <Panel
      title="Lines"
      hint="Tags, branches, architectures and scopes that live side by side. A scan closes only the findings of its own line."
    >
      <ShortList items={lines.toSorted((a, b) => b.lastScanAt.localeCompare(a.lastScanAt))} shown={8}>
        {({ name, lastScanAt }) => (
          <Group gap="sm" wrap="nowrap">
            <Text size="sm" fw={600}>
              {name}
            </Text>
            <Text size="sm" c="dimmed">
              last scanned on {day(lastScanAt)}
            </Text>
            {can('admin') && (
              <Button
                size="compact-xs"
                variant="default"
                ml="auto"
                miw="max-content"
                aria-label={`Retire ${name}`}
                onClick={() => setRetiring(name)}
              >
                Retire
              </Button>
            )}
          </Group>
        )}
      </ShortList>
      {retiring !== null && (
        <ConfirmDialog
          title={`Retire the line ${retiring}?`}
          verb="Retire it"
          onClose={() => setRetiring(null)}
          action={() =>
            client.POST('/api/assets/{id}/lines/retire', {
              params: { path: { id } },
              body: { line: retiring },
            })
          }
        >
          Findings that no other line shows leave the open ones without counting as fixed. They return if a
          later report shows them.
        </ConfirmDialog>
      )}
    </Panel>
  );
}
