import { type ReactNode, useEffect, useState } from 'react';

const ENDED = Symbol('ended');

interface OneSessionProps {
  /** Who is signed in, or null. */
  id: string | number | null;
  children: ReactNode;
}

/** A page serves one session. The next one gets a fresh page, which holds nothing of the last. */
export function OneSession({ id, children }: OneSessionProps): ReactNode {
  const [first, setFirst] = useState<typeof id | typeof ENDED>(id);
  if (first === null && id !== null) setFirst(id);
  if (first !== null && first !== ENDED && id === null) setFirst(ENDED);
  const isNext = first !== null && id !== null && id !== first;
  useEffect(() => {
    if (isNext) location.reload();
  }, [isNext]);
  return isNext ? null : children;
}
