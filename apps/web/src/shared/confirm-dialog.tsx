import { Button, Group, Modal, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';

interface ConfirmDialogProps {
  title: string;
  /** The button's words. */
  verb: string;
  action(): Promise<unknown>;
  onClose(): void;
  /** While what will follow is not known yet. */
  disabled?: boolean;
  children: ReactNode;
}

export function ConfirmDialog({
  title,
  verb,
  action,
  onClose,
  disabled,
  children,
}: ConfirmDialogProps): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: action, onSuccess: onClose });
  return (
    <Modal opened onClose={onClose} title={title}>
      <Text size="sm" component="div">
        {children}
      </Text>
      <Group justify="flex-end" mt="md">
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        <Button color="red" disabled={disabled} loading={isPending} onClick={() => mutate()}>
          {verb}
        </Button>
      </Group>
    </Modal>
  );
}
