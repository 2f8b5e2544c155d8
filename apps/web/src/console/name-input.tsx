import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useId, useState } from 'react';
import { api, type Schemas } from './api';

export type NameKind = keyof Schemas['Names'];

/** A text box that suggests the names of these kinds which are in use. They are fetched once it has the focus. */
export function NameInput({
  suggests = [],
  ...input
}: TextInputProps & { suggests?: NameKind[] }): ReactNode {
  const id = useId();
  const [wasFocused, setFocused] = useState(false);
  const enabled = wasFocused && suggests.length > 0;
  const known = api.useQuery('get', '/api/findings/names', undefined, { enabled }).data;
  const names = new Set(suggests.flatMap((kind) => known?.[kind] ?? []));
  return (
    <>
      <TextInput
        list={suggests.length > 0 ? id : undefined}
        autoComplete="off"
        onFocus={() => setFocused(true)}
        {...input}
      />
      <datalist id={id}>
        {[...names].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
