import { Alert } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** Goes wherever a model is chosen or asked, since prompts for a cloud model leave the machine. */
export function ModelWarning({ warning }: { warning?: string | null }): ReactNode {
  if (!warning) return null;
  return (
    <Alert mb="sm" py={8} color="yellow" role="status" icon={<TriangleAlert size={18} />}>
      {warning}
    </Alert>
  );
}
