import { Anchor, type AnchorProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

/** For addresses from feeds, scanners and models: anything but http(s) is shown as text. */
export function OutsideLink({ href, children }: { href?: string | null; children: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <Anchor href={href} target="_blank" rel="noreferrer noopener" inherit underline="always">
      {children}
    </Anchor>
  );
}

export function PageLink(
  props: AnchorProps & { to: string; title?: string; children: ReactNode },
): ReactNode {
  return <Anchor component={Link} inherit {...props} />;
}
