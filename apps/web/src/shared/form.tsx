import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ApiError, messageOf } from './http';
import { Failure } from './states';

export interface FormValues {
  /** As typed. */
  raw(name: string): string;
  /** Trimmed, and null when empty. */
  text(name: string): string | null;
  all(name: string): string[];
}

/** Names an input, and gives it the server's refusal if that blames it. */
export type FieldProps = (name: string) => { name: string; error?: string };

interface FormProps {
  /** The label of its button. */
  action: string;
  onSubmit(values: FormValues): Promise<unknown>;
  /** Beside the button. */
  aside?: ReactNode;
  children(field: FieldProps): ReactNode;
}

function valuesOf(data: FormData): FormValues {
  const all = (name: string): string[] => data.getAll(name).filter((value) => typeof value === 'string');
  const raw = (name: string): string => all(name)[0] ?? '';
  return { all, raw, text: (name) => raw(name).trim() || null };
}

/** Under its input, a refusal need not begin with the API's name for it. */
function reasonFor(name: string, error: unknown): string {
  const message = messageOf(error);
  return message.startsWith(`${name} `) ? `This${message.slice(name.length)}` : message;
}

/** Reads its inputs when it is sent, and keeps what was typed if the server refuses. */
export function Form({ action, onSubmit, aside, children }: FormProps): ReactNode {
  const [names, setNames] = useState<string[]>([]);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (data: FormData) => onSubmit(valuesOf(data)),
    meta: { quiet: true },
  });
  const blamed = error instanceof ApiError ? names.find((name) => name === error.field) : undefined;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const inputs = event.currentTarget.querySelectorAll('[name]:not([type=hidden])');
        setNames([...inputs].map((input) => input.getAttribute('name') ?? ''));
        if (!isPending) mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack gap="sm">
        {children((name) => ({ name, error: name === blamed ? reasonFor(name, error) : undefined }))}
        {error && !blamed && <Failure error={error} />}
        <Group gap="sm" mt={4}>
          <Button type="submit" loading={isPending}>
            {action}
          </Button>
          {aside}
        </Group>
      </Stack>
    </form>
  );
}
