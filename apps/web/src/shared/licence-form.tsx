import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from './confirm-dialog';
import { type FieldProps, Form } from './form';
import { isConflict, messageOf } from './http';
import { announce } from './mount';

interface LicenceFormProps {
  send(licence: string, keepHigher: boolean): Promise<unknown>;
  /** Has an input named `licence`. */
  children(field: FieldProps): ReactNode;
}

/** Asks before a licence replaces one that gives more. */
export function LicenceForm({ send, children }: LicenceFormProps): ReactNode {
  const [lower, setLower] = useState<{ licence: string; warning: string } | null>(null);
  const apply = async (licence: string, keepHigher: boolean): Promise<void> => {
    try {
      await send(licence, keepHigher);
      announce('The licence is applied.');
    } catch (error) {
      if (!isConflict(error)) throw error;
      setLower({ licence, warning: messageOf(error) });
    }
  };
  return (
    <>
      {/* A mail program may have broken it into lines. */}
      <Form action="Apply" onSubmit={({ raw }) => apply(raw('licence').replace(/\s/g, ''), true)}>
        {children}
      </Form>
      {lower && (
        <ConfirmDialog
          title="Replace your licence with a lower one?"
          verb="Replace it"
          action={() => apply(lower.licence, false)}
          onClose={() => setLower(null)}
        >
          {lower.warning}
        </ConfirmDialog>
      )}
    </>
  );
}
