import { PasswordInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Form } from '../../shared/form';
import { PageLink } from '../../shared/links';
import { client } from '../api';
import { Card, EmailInput } from './card';

export function SignInPage(): ReactNode {
  return (
    <Card
      title="Sign in"
      footer={
        <>
          New here?{' '}
          <PageLink to="/sign-up" underline="always">
            Create an account
          </PageLink>
          . Doing that again also sends a new confirmation mail.
        </>
      }
    >
      <Form
        action="Sign in"
        aside={<PageLink to="/forgot-password">Forgot your password?</PageLink>}
        onSubmit={({ raw }) =>
          client.POST('/account/sign-in', { body: { email: raw('email'), password: raw('password') } })
        }
      >
        {(field) => (
          <>
            <EmailInput {...field('email')} />
            <PasswordInput label="Password" autoComplete="current-password" required {...field('password')} />
          </>
        )}
      </Form>
    </Card>
  );
}
