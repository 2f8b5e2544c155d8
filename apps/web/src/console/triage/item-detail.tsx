import { Anchor, Button, Group, SimpleGrid, Stack, Text, Textarea, TextInput, Title } from '@mantine/core';
import { type ChangeEvent, type FocusEvent, type KeyboardEvent, type ReactNode, useRef } from 'react';
import { BandBadge } from '../../shared/band';
import { day, percent, plural, words } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Note } from '../../shared/status';
import { useSession } from '../session';
import { History } from './history';
import { type Item, STATES } from './states';
import { Unsaved } from './unsaved';
import { type Field, FIELDS, storedIn } from './use-drafts';
import type { QueueControl } from './use-queue';

type TextField = HTMLInputElement | HTMLTextAreaElement;

interface DetailProps {
  item: Item;
  queue: QueueControl;
  /** Gets the focus when a drawer opens. */
  firstField?: string;
  /** Hands the keyboard back to the list. */
  onDone(): void;
}

function evidenceOf({ cve }: Item): string {
  if (!cve) return '';
  return [
    cve.isKev && 'In CISA KEV',
    cve.ransomwareSignal && 'Used by ransomware',
    cve.hasPublicPoc && 'Public exploit',
    `EPSS ${percent(cve.epssScore)}`,
    `CVSS ${cve.cvssScore?.toFixed(1) ?? 'unknown'}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function ItemDetail({ item, queue, firstField, onDone }: DetailProps): ReactNode {
  const canEdit = useSession().can('triage');
  const { id, cveId, openFindings } = item;
  const { drafts } = queue;
  const isCancelled = useRef(false);

  /** Leaving a field saves it, unless Escape was pressed or its last save failed. */
  const savedOnLeaving = (field: Field): object => {
    const [draft, stored] = [drafts.of(item, field), storedIn(item, field)];
    return {
      id: `triage-${field}`,
      value: draft?.value ?? stored,
      error: Boolean(draft?.error),
      readOnly: !canEdit,
      'data-autofocus': field === firstField || undefined,
      // Pins the item, in case a scan reorders the list meanwhile.
      onFocus: () => queue.select(item),
      onChange: ({ target }: ChangeEvent<TextField>) =>
        drafts.put(item, field, { value: target.value, base: draft?.base ?? stored }),
      onBlur({ target }: FocusEvent<TextField>) {
        if (isCancelled.current || target.validity.badInput || draft?.value === draft?.base)
          drafts.put(item, field, null);
        else if (draft && !draft.error) drafts.save(item, field, draft);
        isCancelled.current = false;
      },
      onKeyDown(event: KeyboardEvent<TextField>) {
        if (event.key === 'Escape') isCancelled.current = true;
        else if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
        event.preventDefault();
        event.currentTarget.blur();
        onDone();
      },
    };
  };

  return (
    <Stack gap="sm">
      <div>
        <Group justify="space-between">
          <Title order={2}>
            <PageLink to={`/cves/${cveId}`}>{cveId}</PageLink>
          </Title>
          <BandBadge band={item.priority} score={item.score} />
        </Group>
        <Text size="sm" lineClamp={3} my={4}>
          {item.cve?.title}
        </Text>
        <Note>{evidenceOf(item)}</Note>
        <Text size="sm" mt={4}>
          {openFindings > 0 ? (
            <PageLink to={`/findings?cve=${cveId}`}>{plural(openFindings, 'open finding')}</PageLink>
          ) : item.findings > 0 ? (
            'None of its findings is open.'
          ) : (
            'No scan has found it on your assets.'
          )}
        </Text>
      </div>
      <SimpleGrid cols={3} spacing={6} role="group" aria-label="State">
        {STATES.map((state, index) => (
          <Button
            key={state}
            size="xs"
            px={8}
            justify="flex-start"
            variant={state === item.state ? 'filled' : 'default'}
            aria-pressed={state === item.state}
            aria-keyshortcuts={String(index + 1)}
            disabled={!canEdit && state !== item.state}
            onClick={() => canEdit && queue.setState(state)}
          >
            {index + 1}&ensp;{words(state)}
          </Button>
        ))}
      </SimpleGrid>
      <Text size="xs" c="dimmed" role="status">
        {queue.lastChange ?? 'Accepted means taken on as work. To accept a risk, go to its finding.'}{' '}
        {queue.lastChange && (
          <Anchor component="button" inherit underline="always" onClick={queue.undo}>
            Undo
          </Anchor>
        )}
      </Text>
      <SimpleGrid cols={2} spacing="xs">
        <TextInput label="Assignee" placeholder="Nobody" maxLength={300} {...savedOnLeaving('assignee')} />
        <TextInput label="Due" type="date" {...savedOnLeaving('dueDate')} />
      </SimpleGrid>
      {item.slaDueAt && item.dueDate && item.dueDate !== item.slaDueAt && (
        <Note>The policy’s deadline is {day(item.slaDueAt)}. Clear the date to go back to it.</Note>
      )}
      <Textarea
        label="Notes"
        placeholder="Enter saves. Shift+Enter starts a new line."
        rows={3}
        resize="vertical"
        maxLength={10_000}
        {...savedOnLeaving('notes')}
      />
      {FIELDS.map((field) => (
        <Unsaved key={field} item={item} field={field} drafts={drafts} />
      ))}
      <History id={id} />
    </Stack>
  );
}
