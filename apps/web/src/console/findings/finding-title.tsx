import { Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { useDrawer } from '../../shared/url-state';

export function RowTitle({
  lines,
  onClick,
  children,
}: {
  lines: number;
  onClick(): void;
  children: string;
}): ReactNode {
  return (
    <UnstyledButton className="row-title" display="block" title={children} onClick={onClick}>
      <Text span inherit lineClamp={lines}>
        {children}
      </Text>
    </UnstyledButton>
  );
}

/** Opens the finding in the page's FindingDrawer. */
export function FindingTitle({ id, children }: { id: number; children: string }): ReactNode {
  const drawer = useDrawer('finding');
  return (
    <RowTitle lines={1} onClick={() => drawer.open(id)}>
      {children}
    </RowTitle>
  );
}
