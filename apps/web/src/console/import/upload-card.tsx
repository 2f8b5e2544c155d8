import { Button, Checkbox, CloseButton, Group, Paper, Progress, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { dayAndTime, plural } from '../../shared/format';
import { Failure } from '../../shared/states';
import type { Schemas } from '../api';
import { Detail } from '../cells';
import { Effects, warningsOf } from './effects';
import type { ImportOptions } from './send-report';
import type { Upload, Uploads } from './use-uploads';

export function UploadCard({ upload, uploads }: { upload: Upload; uploads: Uploads }): ReactNode {
  const { file, status, progress, result, error } = upload;
  const [isEditing, setEditing] = useState(false);
  const canEdit = status === 'previewed' || status === 'failed';
  return (
    <Paper withBorder p="sm" role="group" aria-label={file.name}>
      <Stack gap={6}>
        <Group gap="xs">
          <Text size="sm" fw={600} flex={1} truncate>
            {file.name}
          </Text>
          {canEdit && (
            <Button
              size="compact-xs"
              variant="default"
              aria-expanded={isEditing}
              onClick={() => setEditing(!isEditing)}
            >
              Options
            </Button>
          )}
          {status !== 'working' && (
            <CloseButton
              size="sm"
              aria-label={`Remove ${file.name}`}
              onClick={() => uploads.remove(upload)}
            />
          )}
        </Group>
        {status === 'working' && (
          <>
            <Progress value={progress * 100} animated={progress === 1} aria-label="Sent" />
            <Detail>{progress === 0 ? 'Waiting' : progress < 1 ? 'Sending' : 'Reading and scoring'}</Detail>
          </>
        )}
        {result && <Outcome result={result} />}
        {error && <Failure error={error} />}
        {canEdit && isEditing && (
          <OptionsForm
            initial={upload.options}
            onApply={(options) => {
              setEditing(false);
              uploads.preview({ ...upload, options });
            }}
          />
        )}
      </Stack>
    </Paper>
  );
}

function Outcome({ result }: { result: Schemas['ImportResult'] }): ReactNode {
  const { dryRun, format, totalFindings, assets, scannedAt } = result;
  const isInventory = format === 'inventory';
  return (
    <>
      <Group gap="xs">
        <Text size="sm" fw={500} c={dryRun ? undefined : 'var(--good-text)'}>
          {dryRun ? 'Preview' : 'Imported'}
        </Text>
        {!isInventory && <Effects result={result} />}
      </Group>
      <Detail lines={2}>
        {isInventory
          ? `An inventory of ${plural(assets, 'asset')}`
          : `${format} · ${plural(totalFindings, 'item')} on ${plural(assets, 'asset')} · ${scannedAt ? `scanned ${dayAndTime(scannedAt)}` : 'no scan time, so it counts as of now'}`}
      </Detail>
      {warningsOf(result).map((warning, index) => (
        <Text key={index} size="xs" c="var(--attend-text)">
          {warning}
        </Text>
      ))}
    </>
  );
}

function OptionsForm({
  initial,
  onApply,
}: {
  initial: ImportOptions;
  onApply(options: ImportOptions): void;
}): ReactNode {
  const [options, setOptions] = useState(initial);
  const set = (changes: ImportOptions): void => setOptions({ ...options, ...changes });
  return (
    <Stack gap="xs" pt="xs" maw={480}>
      <TextInput
        label="Asset"
        description="Names the image, site or project, or a host that the report leaves unnamed."
        value={options.asset ?? ''}
        onChange={({ target }) => set({ asset: target.value })}
      />
      <TextInput
        label="Scope"
        description="A report closes only findings of its own scope. By default, its policy or scanner."
        value={options.scope ?? ''}
        onChange={({ target }) => set({ scope: target.value })}
      />
      <Checkbox
        label="Close the findings that it no longer shows"
        checked={options.closeMissing ?? true}
        onChange={({ target }) => set({ closeMissing: target.checked })}
      />
      <Checkbox
        label="It is from a PCI Approved Scanning Vendor"
        checked={options.approvedVendor ?? false}
        onChange={({ target }) => set({ approvedVendor: target.checked })}
      />
      <Button size="xs" variant="light" w="fit-content" onClick={() => onApply(options)}>
        Preview again
      </Button>
    </Stack>
  );
}
