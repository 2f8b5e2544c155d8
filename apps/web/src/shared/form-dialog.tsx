import { Button, Modal } from '@mantine/core';
import type { ReactNode } from 'react';
import { Form, type FormProps } from './form';

interface FormDialogProps extends FormProps {
  title: string;
  size?: 'lg';
  onClose(): void;
}

/** A form that opens with its inputs' default values, and closes once the server has taken it. */
export function FormDialog({ title, size, onClose, onSubmit, aside, ...form }: FormDialogProps): ReactNode {
  return (
    <Modal opened title={title} size={size} onClose={onClose} zIndex={300}>
      <Form
        {...form}
        onSubmit={(values) => onSubmit(values).then(onClose)}
        aside={
          <>
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            {aside}
          </>
        }
      />
    </Modal>
  );
}
