import { Badge, Box, Drawer, Group, Kbd, Text } from '@mantine/core';
import { type HotkeyItem, useHotkeys, useMediaQuery } from '@mantine/hooks';
import { type ReactNode, useEffect, useRef } from 'react';
import { useNavigate } from 'react-router';
import { BandBadge } from '../../shared/band';
import { words } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Note } from '../../shared/status';
import { useDrawer } from '../../shared/url-state';
import { Deadline } from '../cells';
import { useSession } from '../session';
import { ItemDetail } from './item-detail';
import { isFinished, type Item, type State, STATE_COLOURS, STATES } from './states';
import './triage.css';
import { useQueue } from './use-queue';

interface QueueProps {
  items: Item[];
  shownState: State | undefined;
  /** A dialog has the keyboard. */
  isPaused: boolean;
  pager: ReactNode;
}

const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};
const FIELD_KEYS = { a: 'assignee', d: 'dueDate', n: 'notes' };
const READING_KEYS = { 'j k': 'move', o: 'open CVE' };
const EDITING_KEYS = { '1–6': 'state', u: 'undo', a: 'assign', d: 'due', n: 'notes', c: 'add' };

export function Queue({ items, shownState, isPaused, pager }: QueueProps): ReactNode {
  const canEdit = useSession().can('triage');
  const navigate = useNavigate();
  const queue = useQueue(items, shownState);
  const { current, step } = queue;
  const list = useRef<HTMLDivElement>(null);
  const isWide = useMediaQuery('(min-width: 70em)', true, { getInitialValueInEffect: false });
  // On a narrow screen the item opens in a drawer, perhaps at one field.
  const drawer = useDrawer('open');
  const open = (field = 'item'): void => void (isWide || drawer.open(field));

  const edit = (field: string): void => {
    open(field);
    document.getElementById(`triage-${field}`)?.focus();
  };
  const backToList = (): void => {
    drawer.close();
    list.current?.focus({ preventScroll: true });
  };
  const openCve = (): void => {
    if (!current) return;
    queue.select(current);
    void navigate(`/cves/${current.cveId}`);
  };
  const reading: HotkeyItem[] = [
    ['j', () => step(1)],
    ['k', () => step(-1)],
    ['o', openCve],
  ];
  const editing: HotkeyItem[] = [
    ...STATES.map((state, index): HotkeyItem => [String(index + 1), () => queue.setState(state)]),
    ...Object.entries(FIELD_KEYS).map(([key, field]): HotkeyItem => [key, () => edit(field)]),
    ['u', queue.undo],
  ];
  useHotkeys(isPaused ? [] : [...reading, ...(canEdit ? editing : [])]);
  useEffect(() => {
    list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [current?.id]);

  const detail = current && (
    <ItemDetail key={current.id} item={current} queue={queue} firstField={drawer.value} onDone={backToList} />
  );
  return (
    <div className="triage" data-wide={isWide || undefined}>
      <Panel flush>
        <Group gap="4px 12px" px="md" py={8} visibleFrom="sm" className="triage-keys">
          {Object.entries({ ...READING_KEYS, ...(canEdit && EDITING_KEYS) }).map(([key, effect]) => (
            <Note key={key}>
              <Kbd size="xs">{key}</Kbd> {effect}
            </Note>
          ))}
        </Group>
        <div
          ref={list}
          className="triage-list"
          role="listbox"
          aria-label="Queue"
          aria-activedescendant={`triage-item-${current?.id}`}
          tabIndex={0}
          onKeyDown={(event) => {
            const by = MOVES[event.key];
            if (event.key === 'Enter') open();
            if (!by) return;
            event.preventDefault();
            step(by);
          }}
        >
          {items.map((item) => (
            <div
              key={item.id}
              id={`triage-item-${item.id}`}
              role="option"
              aria-selected={item === current}
              onClick={() => {
                queue.select(item);
                open();
              }}
            >
              <Row {...item} isUnsaved={queue.drafts.hasFailed(item)} />
            </div>
          ))}
        </div>
        {pager}
      </Panel>
      {isWide ? (
        <Panel>{detail}</Panel>
      ) : (
        <Drawer
          opened={drawer.value !== undefined}
          onClose={backToList}
          returnFocus={false}
          title="Triage item"
        >
          {detail}
        </Drawer>
      )}
    </div>
  );
}

function Row({
  cveId,
  cve,
  priority,
  score,
  state,
  assignee,
  dueDate,
  isUnsaved,
}: Item & { isUnsaved: boolean }): ReactNode {
  return (
    <>
      <Box w={{ sm: 96 }} flex="none">
        <BandBadge band={priority} score={score} />
      </Box>
      <Box flex={1} miw={0}>
        <Text size="sm" truncate>
          <b>{cveId}</b> {assignee && `· ${assignee}`}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {cve?.title ?? 'The catalog has no record of it yet'}
        </Text>
      </Box>
      <Box ta="right" flex="none">
        {isUnsaved && (
          <Badge color="red" mr={4}>
            Not saved
          </Badge>
        )}
        <Badge color={STATE_COLOURS[state]}>{words(state)}</Badge>
        <div>{dueDate && !isFinished(state) && <Deadline dueAt={dueDate} />}</div>
      </Box>
    </>
  );
}
