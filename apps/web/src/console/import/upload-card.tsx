import {
  Button,
  Checkbox,
  CloseButton,
  Group,
  NativeSelect,
  Paper,
  Progress,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { dayAndTime, plural } from '../../shared/format';
import { Failure } from '../../shared/states';
import { inPageWords } from '../../shared/wording';
import type { Schemas } from '../api';
import { Detail } from '../cells';
import { Effects } from './effects';
import { InventoryEffects, ListedAssets } from './inventory-preview';
import { MapColumns } from './map-columns';
import { ReportPreview } from './report-preview';
import { useMappings } from './use-mappings';
import type { Upload, Uploads } from './use-uploads';

export function UploadCard({ upload, uploads }: { upload: Upload; uploads: Uploads }): ReactNode {
  const { file, status, progress, result, error, isOutdated, isUnmapped } = upload;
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
        {canEdit && isEditing && <OptionsForm upload={upload} uploads={uploads} />}
        {result && !isOutdated && <Outcome result={result} />}
        {result && isOutdated && (
          <Detail lines={2}>
            It will be imported with the new options. Preview it again to see what they do.
          </Detail>
        )}
        {error && <Failure error={error} retry={isUnmapped ? undefined : () => uploads.preview(upload)} />}
        {canEdit && <MapColumns upload={upload} uploads={uploads} />}
      </Stack>
    </Paper>
  );
}

function Outcome({ result }: { result: Schemas['ImportResult'] }): ReactNode {
  const { dryRun, format, mapping, totalFindings, assets, scannedAt, inventory, preview, warnings } = result;
  return (
    <>
      <Group gap="xs">
        <Text size="sm" fw={500} c={dryRun ? undefined : 'var(--good-text)'}>
          {dryRun ? 'Preview' : 'Imported'}
        </Text>
        {inventory ? <InventoryEffects inventory={inventory} /> : <Effects result={result} />}
      </Group>
      <Detail lines={2}>
        {inventory
          ? `An inventory of ${plural(assets, 'asset')}`
          : `${mapping ?? format} · ${plural(totalFindings, 'item')} on ${plural(assets, 'asset')} · ${scannedAt ? `scanned ${dayAndTime(scannedAt)}` : 'no scan time, so it counts as of now'}`}
      </Detail>
      {warnings.map((warning, index) => (
        <Text key={index} size="xs" c="var(--attend-text)">
          {inPageWords(warning)}
        </Text>
      ))}
      {preview && <ReportPreview preview={preview} result={result} />}
      {inventory && dryRun && <ListedAssets inventory={inventory} />}
    </>
  );
}

function OptionsForm({ upload, uploads }: { upload: Upload; uploads: Uploads }): ReactNode {
  const { options, result } = upload;
  const set = uploads.setOptions.bind(null, upload);
  const { mappings } = useMappings();
  return (
    <Stack gap="xs" pb="xs" maw={480}>
      {result?.inventory ? (
        <Checkbox
          label="Keep the tags that its assets already have"
          checked={options.keepTags}
          onChange={({ target }) => set({ keepTags: target.checked })}
        />
      ) : (
        <>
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
            label="It is complete: not a page, a search or a narrower scan"
            checked={options.complete ?? false}
            onChange={({ target }) => set({ complete: target.checked })}
          />
          <Checkbox
            label="It is from a PCI Approved Scanning Vendor"
            checked={options.approvedVendor ?? false}
            onChange={({ target }) => set({ approvedVendor: target.checked })}
          />
        </>
      )}
      {mappings.length > 0 && (
        <NativeSelect
          label="CSV mapping"
          data={[{ value: '', label: 'Recognise the file' }, ...mappings.map(({ name }) => name)]}
          value={options.mapping ?? ''}
          onChange={({ target }) => set({ mapping: target.value })}
        />
      )}
      <Button size="xs" variant="light" w="fit-content" onClick={() => uploads.preview(upload)}>
        Preview again
      </Button>
    </Stack>
  );
}
