import { CloseButton, NativeSelect, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { useUrlState } from '../shared/url-state';
import { NameInput, type NameKind } from './name-input';

/** A text box whose value lives in the address under `name`. */
export function TextFilter({
  name,
  label,
  ...input
}: TextInputProps & { name: string; label: string; suggests?: NameKind[] }): ReactNode {
  const url = useUrlState();
  const [draft, setDraft] = useState<string | null>(null);
  const value = draft ?? url.get(name) ?? '';
  const apply = useDebouncedCallback((text: string) => url.set({ [name]: text }), 250);
  const change = (text: string): void => {
    setDraft(text);
    apply(text);
  };
  // Once the address has caught up it rules again, so that links and the back button still work.
  if (draft === (url.get(name) ?? '')) setDraft(null);
  return (
    <NameInput
      aria-label={label}
      placeholder={label}
      flex="1 1 110px"
      maxLength={200}
      value={value}
      onChange={(event) => change(event.target.value)}
      rightSection={
        value && <CloseButton size="sm" aria-label={`Clear ${label}`} onClick={() => change('')} />
      }
      {...input}
    />
  );
}

/** The choice whose value is empty is the default. */
export function ChoiceFilter({
  name,
  label,
  choices,
}: {
  name: string;
  label: string;
  choices: Record<string, string>;
}): ReactNode {
  const url = useUrlState();
  return (
    <NativeSelect
      aria-label={label}
      data={Object.entries(choices).map(([value, text]) => ({ value, label: text }))}
      value={url.oneOf(name, Object.keys(choices)) ?? ''}
      onChange={(event) => url.set({ [name]: event.target.value })}
    />
  );
}
