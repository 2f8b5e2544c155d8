import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { someOf } from '../../shared/format';
import type { Schemas } from '../api';
import { useSession } from '../session';
import { TicketButton } from '../tickets/ticket-button';
import { HandlingDialog } from './handling-dialog';
import { type Handling, VERBS } from './handling-fields';

interface HandlingButtonsProps {
  ids: number[];
  /** The one finding, or else the state that the findings are listed by. */
  finding?: Schemas['Finding'];
  state?: Schemas['Finding']['state'] | 'all';
  onDone?(): void;
  onDialog?(isOpen: boolean): void;
}

export function HandlingButtons({
  ids,
  finding,
  state = finding?.state ?? 'open',
  onDone,
  onDialog,
}: HandlingButtonsProps): ReactNode {
  const { can, mustAsk } = useSession();
  const mayAccept = can('admin') || (can('triage') && mustAsk);
  const [handling, setHandling] = useState<Handling | null>(null);
  const open = (chosen: Handling | null): void => {
    setHandling(chosen);
    onDialog?.(chosen !== null);
  };
  const mayBe = (...states: (typeof state)[]): boolean => state === 'all' || states.includes(state);
  const isOwnDecision = !finding?.decision?.exceptionId;
  const offered: Record<Handling, boolean> = {
    assign: can('triage'),
    accepted: mayAccept && mayBe('open', 'dismissed'),
    extend: mayAccept && mayBe('accepted') && isOwnDecision,
    dismissed: can('triage') && mayBe('open', 'accepted'),
    open: can('triage') && mayBe('accepted', 'dismissed') && isOwnDecision,
  };
  return (
    <>
      {(Object.keys(VERBS) as Handling[])
        .filter((name) => offered[name])
        .map((name) => (
          <Button
            key={name}
            size="xs"
            variant={name === 'assign' ? 'filled' : 'default'}
            onClick={() => open(name)}
          >
            {VERBS[name]}
          </Button>
        ))}
      {can('triage') && mayBe('open') && <TicketButton ids={ids} onDialog={onDialog} />}
      {handling && (
        <HandlingDialog handling={handling} ids={ids} onClose={() => open(null)} onDone={onDone} />
      )}
    </>
  );
}

/** Shows who has a fix, and hands all its findings to someone. */
export function AssignButton({ fix: { owners, findingIds } }: { fix: Schemas['Fix'] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const names = someOf(owners, 1);
  if (!useSession().can('triage'))
    return (
      <Text size="xs" c="dimmed" w={88} truncate>
        {names || 'Unassigned'}
      </Text>
    );
  return (
    <>
      <Button
        size="compact-xs"
        h={26}
        w={88}
        variant={names ? 'light' : 'default'}
        title={names && `With ${owners.join(', ')}. Assign it to someone else.`}
        onClick={() => setOpen(true)}
      >
        <Text span inherit truncate lh={1.5}>
          {names || 'Assign'}
        </Text>
      </Button>
      {isOpen && <HandlingDialog handling="assign" ids={findingIds} onClose={() => setOpen(false)} />}
    </>
  );
}
