import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { someOf } from '../../shared/format';
import type { Schemas } from '../api';
import { useSession } from '../session';
import { type Handling, HandlingDialog, VERBS } from './handling-dialog';

interface HandlingButtonsProps {
  ids: number[];
  canDecide?: boolean;
  canWithdraw?: boolean;
  onDone?(): void;
  onDialog?(isOpen: boolean): void;
}

export function HandlingButtons({
  ids,
  canDecide = true,
  canWithdraw,
  onDone,
  onDialog,
}: HandlingButtonsProps): ReactNode {
  const { can } = useSession();
  const [handling, setHandling] = useState<Handling | null>(null);
  const open = (chosen: Handling | null): void => {
    setHandling(chosen);
    onDialog?.(chosen !== null);
  };
  const offered: Record<Handling, boolean> = {
    assign: can('triage'),
    accepted: can('admin') && canDecide,
    dismissed: can('triage') && canDecide,
    open: can('triage') && Boolean(canWithdraw),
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
