import { Alert, Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { isConflict, messageOf } from '../../shared/http';
import type { Item } from './states';
import { type Drafts, type Field, storedIn } from './use-drafts';

const TITLES: Record<Field, string> = {
  assignee: 'The assignee is not saved',
  dueDate: 'The due date is not saved',
  notes: 'Your notes are not saved',
};

/** Says that a field's save failed, and offers the ways on. */
export function Unsaved({ item, field, drafts }: { item: Item; field: Field; drafts: Drafts }): ReactNode {
  const draft = drafts.of(item, field);
  if (!draft?.error) return null;
  const theirs = storedIn(item, field);
  const { value, base } = draft;
  const added = value.startsWith(base) ? value.slice(base.length).trim() : value;
  const saves: Record<string, () => void> = isConflict(draft.error)
    ? {
        'Keep both': () => drafts.save(item, field, { value: `${theirs}\n${added}`, base: theirs }),
        'Replace theirs': () => drafts.save(item, field, { value, base: theirs }),
      }
    : { 'Save again': () => drafts.save(item, field, draft) };
  return (
    <Alert color="red" title={TITLES[field]} p="xs">
      <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {messageOf(draft.error)} {isConflict(draft.error) && `They now read:\n${theirs || '(nothing)'}`}
      </Text>
      <Group gap={6} mt={6}>
        {Object.entries({ ...saves, 'Discard mine': () => drafts.put(item, field, null) }).map(
          ([label, act]) => (
            <Button key={label} size="compact-sm" variant="default" onClick={act}>
              {label}
            </Button>
          ),
        )}
      </Group>
    </Alert>
  );
}
