import { Autocomplete, Button, NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import type { FieldProps, FormValues } from '../../shared/form';
import { FormDialog } from '../../shared/form-dialog';
import { day, words } from '../../shared/format';
import { announce } from '../../shared/mount';
import { useDrawer } from '../../shared/url-state';
import { api, client, type Schemas } from '../api';
import { useSession } from '../session';
import { TESTER_METHODS } from './finding-words';

type Finding = Schemas['FindingDetail'];
type Fields = Schemas['ManualFieldsBody'];

const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;

function fieldsOf({ text, raw }: FormValues): Fields {
  const given = (name: string): string | undefined => text(name) ?? undefined;
  const ids = (name: string): string[] =>
    raw(name)
      .split(/[\s,;]+/)
      .filter(Boolean);
  return {
    title: raw('title'),
    severity: raw('severity') as Fields['severity'],
    method: given('method') as Fields['method'],
    location: given('location'),
    description: given('description'),
    evidence: given('evidence'),
    solution: given('solution'),
    cveIds: ids('cveIds'),
    cweIds: ids('cweIds'),
    cvssScore: text('cvssScore') === null ? undefined : Number(raw('cvssScore')),
    cvssVector: given('cvssVector'),
  };
}

/** Shows the new finding in the page's drawer. */
export function AddFindingButton({ asset }: { asset?: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const drawer = useDrawer('finding');
  if (!useSession().can('triage')) return null;
  const enter = async (values: FormValues): Promise<void> => {
    const foundAt = values.changed('foundAt') ? (values.text('foundAt') ?? undefined) : undefined;
    const body = { ...fieldsOf(values), asset: values.raw('asset'), foundAt };
    const { data } = await client.POST('/api/findings', { body });
    if (data) drawer.open(String(data.id));
  };
  return (
    <>
      <Button variant="default" onClick={() => setOpen(true)}>
        Add a finding
      </Button>
      {isOpen && (
        <FormDialog
          title="Add a finding"
          size="lg"
          action="Add"
          onClose={() => setOpen(false)}
          onSubmit={enter}
        >
          {(field) => (
            <ManualFields field={field}>
              <AssetInput given={asset} field={field} />
              <TextInput
                type="date"
                label="Found on"
                description="Its deadline counts from this day."
                defaultValue={day(new Date().toISOString())}
                {...field('foundAt')}
              />
            </ManualFields>
          )}
        </FormDialog>
      )}
    </>
  );
}

export function EditFindingDialog({ finding, onClose }: { finding: Finding; onClose(): void }): ReactNode {
  const save = async (values: FormValues): Promise<void> => {
    await client.PUT('/api/findings/{id}', { params: { path: { id: finding.id } }, body: fieldsOf(values) });
    announce('Saved the finding.');
  };
  return (
    <FormDialog title="Edit the finding" size="lg" action="Save" onClose={onClose} onSubmit={save}>
      {(field) => <ManualFields field={field} finding={finding} />}
    </FormDialog>
  );
}

function AssetInput({ given = '', field }: { given?: string; field: FieldProps }): ReactNode {
  const [name, setName] = useState(given);
  const [q] = useDebouncedValue(name.trim(), 200);
  const known = api.useQuery(
    'get',
    '/api/assets',
    { params: { query: { q, limit: 8 } } },
    { enabled: q !== '' },
  );
  return (
    <Autocomplete
      label="Asset"
      description="One that is not known is added."
      required
      value={name}
      onChange={setName}
      data={[...new Set(known.data?.assets.map((one) => one.name))]}
      filter={({ options }) => options}
      comboboxProps={{ zIndex: 400 }}
      {...field('asset')}
    />
  );
}

function ManualFields({
  field,
  finding,
  children,
}: {
  field: FieldProps;
  finding?: Finding;
  children?: ReactNode;
}): ReactNode {
  const [report] = finding?.reports ?? [];
  const manual = finding?.manual;
  return (
    <>
      <TextInput label="Title" required defaultValue={finding?.title} data-autofocus {...field('title')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        {children}
        <NativeSelect
          label="Rating"
          required
          defaultValue={finding?.severity ?? ''}
          data={[
            { value: '', label: 'Choose' },
            ...SEVERITIES.map((value) => ({ value, label: words(value) })),
          ]}
          {...field('severity')}
        />
        <NativeSelect
          label="How it was shown"
          defaultValue={finding?.detection.method ?? ''}
          data={[
            { value: '', label: 'Not stated' },
            ...Object.entries(TESTER_METHODS).map(([value, label]) => ({ value, label })),
          ]}
          {...field('method')}
        />
      </SimpleGrid>
      <TextInput
        label="Location"
        placeholder="443/tcp, a path or a file"
        defaultValue={finding?.location}
        {...field('location')}
      />
      <Textarea
        label="Description"
        rows={3}
        defaultValue={report?.description ?? ''}
        {...field('description')}
      />
      <Textarea label="Evidence" rows={2} defaultValue={report?.evidence ?? ''} {...field('evidence')} />
      <Textarea label="Fix" rows={2} defaultValue={manual?.solution ?? ''} {...field('solution')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        <TextInput label="CVEs" defaultValue={finding?.cveIds.join(', ')} {...field('cveIds')} />
        <TextInput label="CWEs" defaultValue={finding?.cweIds.join(', ')} {...field('cweIds')} />
        <TextInput label="CVSS vector" defaultValue={manual?.cvssVector ?? ''} {...field('cvssVector')} />
        <TextInput
          type="number"
          label="CVSS score"
          min={0}
          max={10}
          step={0.1}
          defaultValue={manual?.cvssScore ?? ''}
          {...field('cvssScore')}
        />
      </SimpleGrid>
    </>
  );
}
