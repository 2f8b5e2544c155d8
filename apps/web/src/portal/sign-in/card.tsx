import { Paper, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { FieldProps } from '../../shared/form';

interface CardProps {
  title: string;
  about?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

export function Card({ title, about, footer, children }: CardProps): ReactNode {
  useDocumentTitle(`${title} · Trisage`);
  return (
    <Paper withBorder p="xl" maw={440} mx="auto" mt={{ sm: '8vh' }}>
      <Stack gap="sm">
        <Title order={1}>{title}</Title>
        {about && (
          <Text size="sm" c="dimmed">
            {about}
          </Text>
        )}
        {children}
        {footer && <Text size="sm">{footer}</Text>}
      </Stack>
    </Paper>
  );
}

export function EmailInput(field: ReturnType<FieldProps>): ReactNode {
  return <TextInput label="E-mail address" type="email" autoComplete="username" required {...field} />;
}

export function NewPasswordInput(field: ReturnType<FieldProps>): ReactNode {
  return (
    <PasswordInput
      label="Password"
      description="At least 12 characters."
      autoComplete="new-password"
      minLength={12}
      required
      {...field}
    />
  );
}
