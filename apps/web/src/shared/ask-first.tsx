import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { ConfirmDialog } from './confirm-dialog';

interface AskFirstProps {
  /** The label of both buttons. */
  action: string;
  question: string;
  onConfirm(): Promise<unknown>;
  /** What will follow. */
  children: ReactNode;
}

/** A row's button for what cannot be undone. */
export function AskFirst({ action, question, onConfirm, children }: AskFirstProps): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button size="compact-sm" variant="default" onClick={open}>
        {action}
      </Button>
      {opened && (
        <ConfirmDialog title={question} verb={action} action={onConfirm} onClose={close}>
          {children}
        </ConfirmDialog>
      )}
    </>
  );
}
