import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useUrlState } from '../../shared/url-state';

interface UrlInputProps {
  /** In the address. */
  name: string;
  label: string;
  placeholder?: string;
  type?: 'date';
}

/** A filter that takes effect once the typing pauses. */
export function UrlInput({ name, ...input }: UrlInputProps): ReactNode {
  const url = useUrlState();
  const set = useDebouncedCallback((value: string) => url.set({ [name]: value.trim() }), 400);
  return (
    <TextInput
      size="xs"
      w={150}
      defaultValue={url.get(name)}
      onChange={({ target }) => set(target.value)}
      {...input}
    />
  );
}

export function PeriodInputs(): ReactNode {
  return (
    <>
      <UrlInput name="from" label="From" type="date" />
      <UrlInput name="to" label="To" type="date" />
    </>
  );
}
