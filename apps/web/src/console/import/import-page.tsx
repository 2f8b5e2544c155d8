import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { plural } from '../../shared/format';
import { Page, Panel } from '../../shared/page';
import { useSession } from '../session';
import { PastImports } from './past-imports';
import { PastInventories } from './past-inventories';
import { ReportDrop } from './report-drop';
import { SavedMappings } from './saved-mappings';
import { useUploads } from './use-uploads';

export default function ImportPage(): ReactNode {
  const { can } = useSession();
  return (
    <Page
      title="Import"
      about={
        can('import')
          ? 'See what a report would open and close, then confirm it.'
          : 'Your role can read past imports, and cannot make one.'
      }
    >
      {can('import') && <NewImport />}
      <SavedMappings />
      {can('read') && <PastInventories />}
      {can('read') && <PastImports />}
    </Page>
  );
}

function NewImport(): ReactNode {
  const { can } = useSession();
  const uploads = useUploads();
  const confirmation = useMutation({ mutationFn: uploads.confirm });
  const waiting = uploads.previewed.length;
  const isDone =
    waiting === 0 && !uploads.isWorking && uploads.all.some(({ status }) => status === 'imported');
  return (
    <Panel>
      <Stack gap="sm">
        <ReportDrop uploads={uploads} />
        {waiting > 0 && (
          <Group justify="flex-end">
            <Button disabled={uploads.isWorking} onClick={() => confirmation.mutate()}>
              Import {plural(waiting, 'file')}
            </Button>
          </Group>
        )}
        {isDone && can('read') && (
          <Group justify="flex-end">
            <Button component={Link} to="/fixes">
              See what to fix
            </Button>
          </Group>
        )}
      </Stack>
    </Panel>
  );
}
