import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ApiError, messageOf } from './http';
import { Failure } from './states';

export interface FormValues {
  /** As typed. */
  raw(name: string): string;
  /** Trimmed, and null when empty. */
  text(name: string): string | null;
  all(name: string): string[];
  /** Whether it differs from what the form opened with. An edit sends only these, so it erases nothing else. */
  changed(name: string): boolean;
}

/** Names an input, and gives it the server's refusal if that blames it. */
export type FieldProps = (name: string) => { name: string; error?: string };

export interface FormProps {
  /** The label of its button. */
  action: string;
  onSubmit(values: FormValues): Promise<unknown>;
  /** Beside the button. */
  aside?: ReactNode;
  children(field: FieldProps): ReactNode;
}

function valuesOf(data: FormData, initial: FormData | undefined): FormValues {
  const all = (name: string): string[] => data.getAll(name).filter((value) => typeof value === 'string');
  const raw = (name: string): string => all(name)[0] ?? '';
  const changed = (name: string): boolean =>
    JSON.stringify(all(name)) !== JSON.stringify(initial?.getAll(name));
  return { all, raw, changed, text: (name) => raw(name).trim() || null };
}

/** Reads its inputs when it is sent, and keeps what was typed if the server refuses. */
export function Form({ action, onSubmit, aside, children }: FormProps): ReactNode {
  const [names, setNames] = useState<string[]>([]);
  const form = useRef<HTMLFormElement>(null);
  const initial = useRef<FormData>(undefined);
  useEffect(() => void (initial.current = new FormData(form.current ?? undefined)), []);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (data: FormData) => onSubmit(valuesOf(data, initial.current)),
    meta: { quiet: true },
  });
  const blamed = error instanceof ApiError ? names.find((name) => name === error.field) : undefined;
  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        const inputs = event.currentTarget.querySelectorAll('[name]:not([type=hidden])');
        setNames([...inputs].map((input) => input.getAttribute('name') ?? ''));
        if (!isPending) mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack gap="sm">
        {children((name) => ({ name, error: name === blamed ? messageOf(error, 'This') : undefined }))}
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
