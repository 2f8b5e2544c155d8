import { Button, Group, Modal, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';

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
  const { mutate, isPending } = useMutation({ mutationFn: onConfirm, onSettled: close });
  return (
    <>
      <Button size="compact-sm" variant="default" onClick={open}>
        {action}
      </Button>
      <Modal opened={opened} onClose={close} title={<b>{question}</b>} centered>
        <Text size="sm">{children}</Text>
        <Group justify="flex-end" mt="md" gap="xs">
          <Button variant="default" onClick={close} data-autofocus>
            Cancel
          </Button>
          <Button color="red" loading={isPending} onClick={() => mutate()}>
            {action}
          </Button>
        </Group>
      </Modal>
    </>
  );
}
