import { Button, Code, Group, Modal, Stack, Text } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';

export function Copyable({ label, children }: { label: string; children: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  return (
    <Stack gap={4}>
      <Group gap="xs" align="flex-start">
        <Code
          block
          flex="1 1 260px"
          miw={0}
          role="group"
          aria-label={label}
          bg="var(--sunken)"
          style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', userSelect: 'all' }}
        >
          {children}
        </Code>
        <Button
          variant="default"
          flex="none"
          px="xs"
          leftSection={copied ? <Check size={15} /> : <Copy size={15} />}
          onClick={() => copy(children)}
        >
          {copied ? 'Copied' : 'Copy'}
        </Button>
      </Group>
      {error && <Text size="xs">The browser would not copy it. Click the text, then copy that.</Text>}
    </Stack>
  );
}

interface ShownOnceProps {
  /** Such as "Your new key". */
  title: string;
  secret: string;
  onClose(): void;
  children?: ReactNode;
}

/** Only its own button closes it, so that nothing else can hide or replace the secret before it is saved. */
export function ShownOnce({ title, secret, onClose, children }: ShownOnceProps): ReactNode {
  return (
    <Modal
      opened
      title={<b>{title}</b>}
      size="lg"
      onClose={onClose}
      withCloseButton={false}
      closeOnEscape={false}
      closeOnClickOutside={false}
    >
      <Stack gap="xs">
        <Text size="sm">Copy it now. It is never shown again.</Text>
        <Copyable label="Secret">{secret}</Copyable>
        {children}
        <Group>
          <Button size="xs" onClick={onClose}>
            I have saved it
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
