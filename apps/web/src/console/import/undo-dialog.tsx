import { Alert, List, Stack, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../../shared/confirm-dialog';
import { count, plural } from '../../shared/format';
import { Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';

const MOST_NAMED = 5;

function lossesOf(preview: Schemas['UndoPreview']): string[] {
  const { assetSettingsLost, assetNames, decisionsLost, assignmentsLost, overridesLost } = preview;
  const names =
    assetNames.slice(0, MOST_NAMED).join(', ') + (assetSettingsLost > MOST_NAMED ? ' and others' : '');
  const losses: [amount: number, words: string][] = [
    [assetSettingsLost, `The owner, tags and context of ${plural(assetSettingsLost, 'asset')}: ${names}`],
    [decisionsLost, `${plural(decisionsLost, 'decision')} to accept or dismiss`],
    [assignmentsLost, `The assignee or ticket of ${plural(assignmentsLost, 'finding')}`],
    [overridesLost, plural(overridesLost, 'override')],
  ];
  return losses.filter(([amount]) => amount > 0).map(([, words]) => words);
}

export function UndoDialog({
  id,
  filename,
  onClose,
}: {
  id: number;
  filename: string;
  onClose(): void;
}): ReactNode {
  const ofImport = { params: { path: { id } } };
  const [isUndone, setUndone] = useState(false);
  const preview = api.useQuery('get', '/api/scanner/imports/{id}/undo-preview', ofImport, {
    // It replays the import's assets, so it is asked for once each time that the dialog opens.
    enabled: !isUndone,
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  return (
    <ConfirmDialog
      title={`Undo ${filename}?`}
      verb="Undo the import"
      disabled={!preview.data}
      onClose={onClose}
      action={() => {
        setUndone(true);
        return client.DELETE('/api/scanner/imports/{id}', ofImport);
      }}
    >
      <Loaded query={preview} rows={2}>
        {(effects) => {
          const losses = lossesOf(effects);
          return (
            <Stack gap="sm">
              <Text size="sm">
                This removes {plural(effects.findingsRemoved, 'finding')} and{' '}
                {plural(effects.assetsRemoved, 'asset')} that only it showed, and opens{' '}
                {count(effects.findingsReopened)} that it closed.
                {losses.length === 0 && ' Nothing that anyone entered is lost.'}
              </Text>
              {losses.length > 0 && (
                <Alert color="red" icon={<TriangleAlert size={18} />} title="This is lost for good">
                  <List size="sm">
                    {losses.map((loss) => (
                      <List.Item key={loss}>{loss}</List.Item>
                    ))}
                  </List>
                </Alert>
              )}
            </Stack>
          );
        }}
      </Loaded>
    </ConfirmDialog>
  );
}
