import { Alert, Checkbox, NativeSelect, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { FormDialog } from '../../shared/form-dialog';
import { client, type Schemas } from '../api';
import { Detail } from '../cells';
import { FIELD_GROUPS, isRekeyed, plainName, RATINGS, STATES } from './mapping-fields';

export type Mapping = Schemas['ColumnMapping'];
type Words = Record<string, string>;

const SHOWN_VALUES = 3;

interface MappingDialogProps {
  /** Absent for a new one. */
  saved?: Mapping;
  /** Absent when there is no file at hand. */
  sample?: Schemas['CsvSample'];
  onSaved?(mapping: Mapping): void;
  onClose(): void;
}

export function MappingDialog({ saved, sample, onSaved, onClose }: MappingDialogProps): ReactNode {
  const table = sample?.columns ?? saved?.header.map((name) => ({ name, values: [] as string[] })) ?? [];
  const [columns, setColumns] = useState(() => columnsAmong(table, (saved ?? sample?.guess)?.columns ?? {}));
  const [chosen, setChosen] = useState<Record<'severities' | 'statuses', Words>>({
    severities: {},
    statuses: {},
  });

  /** The saved words and those of the file, each with what was chosen, saved or guessed for it. */
  const wordsOf = (field: string, list: keyof typeof chosen, otherwise: string): [string, string][] => {
    const column = columns[field];
    if (column === undefined) return [];
    const held = saved?.[list] ?? {};
    const known = new Set(Object.keys(held).map((word) => word.toLowerCase()));
    const values = table.find(({ name }) => name === column)?.values ?? [];
    const meanings = new Map(Object.entries({ ...sample?.guess[list], ...held, ...chosen[list] }));
    return [...Object.keys(held), ...values.filter((word) => !known.has(word.toLowerCase()))].map((word) => [
      word,
      meanings.get(word) ?? otherwise,
    ]);
  };
  const [severities, statuses] = [
    wordsOf('severity', 'severities', ''),
    wordsOf('status', 'statuses', 'open'),
  ];
  const choose = (list: keyof typeof chosen) => (word: string, meaning: string) =>
    setChosen({ ...chosen, [list]: { ...chosen[list], [word]: meaning } });
  const fieldOf = (column: string): string =>
    Object.keys(columns).find((one) => columns[one] === column) ?? '';
  const assign = (column: string, field: string): void => {
    const others = Object.entries(columns).filter(([, other]) => other !== column);
    setColumns(Object.fromEntries(field ? [...others, [field, column]] : others));
  };

  return (
    <FormDialog
      title={saved ? `Change ${saved.name}` : 'Map the columns'}
      size="lg"
      action={sample ? 'Save and preview' : 'Save'}
      onClose={onClose}
      onSubmit={async (values) => {
        const body = {
          name: values.raw('name'),
          header: table.map(({ name }) => name),
          columns,
          severities: Object.fromEntries(severities.filter(([, meaning]) => meaning)),
          statuses: Object.fromEntries(statuses),
          isComplete: values.text('isComplete') !== null,
        } as Schemas['MappingChanges'];
        const { data } = await (saved
          ? client.POST('/api/scanner/mappings/{id}', { params: { path: { id: saved.id } }, body })
          : client.POST('/api/scanner/mappings', { body }));
        if (data) onSaved?.(data);
      }}
    >
      {(field) => (
        <>
          <TextInput
            {...field('name')}
            label="Name"
            description="Name the tool or the people that make such files. Later files with these columns are recognised."
            defaultValue={saved?.name}
            required
            maxLength={100}
            data-autofocus
          />
          <Section title="What each column holds" hint="A finding needs a title, a rule or a CVE.">
            {table.map(({ name, values }) => (
              <SimpleGrid key={name} cols={2} spacing="sm" style={{ alignItems: 'center' }}>
                <div style={{ overflowWrap: 'anywhere' }}>
                  <Text size="sm" fw={550}>
                    {name}
                  </Text>
                  {sample && (
                    <Detail lines={2}>{values.slice(0, SHOWN_VALUES).join(' · ') || 'Empty'}</Detail>
                  )}
                </div>
                <NativeSelect
                  aria-label={`Column ${name}`}
                  data={[{ value: '', label: 'Not used' }, ...FIELD_GROUPS]}
                  value={fieldOf(name)}
                  onChange={({ target }) => assign(name, target.value)}
                />
              </SimpleGrid>
            ))}
          </Section>
          <Meanings
            title="What each severity means"
            hint="A row with an unknown one is rated by its CVSS score or its CVEs, if it has any."
            words={severities}
            choices={RATINGS}
            onChoose={choose('severities')}
          />
          <Meanings
            title="What each status means"
            hint="A row with any other word stays open."
            words={statuses}
            choices={STATES}
            onChoose={choose('statuses')}
          />
          <Checkbox
            name="isComplete"
            label="Each file lists every open finding of the assets that it names"
            description="A finding that a later file leaves out is then fixed. Otherwise only a row’s status can close it."
            defaultChecked={saved?.isComplete}
          />
          {saved && isRekeyed(saved.columns, columns) && (
            <Alert color="yellow">
              You have changed the columns that identify a finding. Rows that were already imported may come
              in again as new findings, and the earlier ones then stay open until you dismiss them or undo
              their import.
            </Alert>
          )}
        </>
      )}
    </FormDialog>
  );
}

function columnsAmong(table: { name: string }[], columns: Words): Words {
  const names = new Map(table.map(({ name }) => [plainName(name), name]));
  return Object.fromEntries(
    Object.entries(columns).flatMap(([field, column]) => {
      const name = names.get(plainName(column));
      return name === undefined ? [] : [[field, name]];
    }),
  );
}

function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <Stack gap={8} role="group" aria-label={title} mt={4}>
      <div>
        <Text size="sm" fw={600}>
          {title}
        </Text>
        <Detail lines={2}>{hint}</Detail>
      </div>
      {children}
    </Stack>
  );
}

interface MeaningsProps {
  title: string;
  hint: string;
  words: [word: string, meaning: string][];
  choices: { value: string; label: string }[];
  onChoose(word: string, meaning: string): void;
}

function Meanings({ title, hint, words, choices, onChoose }: MeaningsProps): ReactNode {
  if (words.length === 0) return null;
  return (
    <Section title={title} hint={hint}>
      <SimpleGrid
        cols={{ base: 2, sm: 3 }}
        spacing="sm"
        verticalSpacing={6}
        style={{ alignItems: 'end', overflowWrap: 'anywhere' }}
      >
        {words.map(([word, meaning]) => (
          <NativeSelect
            key={word}
            label={word}
            data={choices}
            value={meaning}
            onChange={({ target }) => onChoose(word, target.value)}
          />
        ))}
      </SimpleGrid>
    </Section>
  );
}
