import { Kbd, TextInput } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useNavigate } from 'react-router';
import { withQuery } from './api';

export const CVE_ID = /^CVE-\d{4}-\d{4,}$/i;

export function SearchBox(): ReactNode {
  const navigate = useNavigate();
  const input = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => input.current?.focus()]]);
  const search = (box: HTMLInputElement): void => {
    const q = box.value.trim();
    box.value = '';
    box.blur();
    void navigate(CVE_ID.test(q) ? `/cves/${q.toUpperCase()}` : withQuery('/cves', { q }));
  };
  return (
    <TextInput
      ref={input}
      aria-label="Look up a CVE"
      placeholder="Look up a CVE, product or nickname"
      maw={420}
      maxLength={200}
      visibleFrom="sm"
      leftSection={<Search size={15} />}
      rightSection={<Kbd size="xs">/</Kbd>}
      onKeyDown={(event) => event.key === 'Enter' && search(event.currentTarget)}
    />
  );
}
