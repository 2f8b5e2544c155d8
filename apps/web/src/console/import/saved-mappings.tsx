import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { client } from '../api';
import { Detail } from '../cells';
import { type Mapping, MappingDialog } from './mapping-dialog';
import { useMappings } from './use-mappings';

export function SavedMappings(): ReactNode {
  const { mappings, mayChange } = useMappings();
  if (mappings.length === 0) return null;
  return (
    <Panel title="CSV mappings" hint="A CSV file is read with the mapping whose columns it has." flush>
      <Rows
        label="CSV mappings"
        rows={mappings}
        keyOf={({ id }) => id}
        columns={[
          ['Name', ({ name }) => name],
          ['Columns', ({ header }) => <Detail lines={2}>{header.join(', ')}</Detail>],
          ['A file closes', closingOf],
          ['Actions', (mapping) => mayChange && <Actions mapping={mapping} />, 'right'],
        ]}
      />
    </Panel>
  );
}

function closingOf({ isComplete, columns, statuses }: Mapping): string {
  if (isComplete) return 'What it no longer lists';
  return columns['status'] && Object.values(statuses).includes('fixed') ? 'What it calls fixed' : 'Nothing';
}

function Actions({ mapping }: { mapping: Mapping }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { id, name } = mapping;
  return (
    <Group gap="xs" display="inline-flex" wrap="nowrap">
      <Button size="compact-sm" variant="default" onClick={() => setEditing(true)}>
        Change
      </Button>
      <AskFirst
        action="Delete"
        question={`Delete ${name}?`}
        onConfirm={() => client.DELETE('/api/scanner/mappings/{id}', { params: { path: { id } } })}
      >
        Its files will no longer be recognised. It can be deleted only when none of its findings is open or
        accepted, since no other mapping can close them.
      </AskFirst>
      {isEditing && <MappingDialog saved={mapping} onClose={() => setEditing(false)} />}
    </Group>
  );
}
