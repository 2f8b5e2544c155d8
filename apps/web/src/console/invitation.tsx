import { PasswordInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Form } from '../shared/form';
import { ApiError } from '../shared/http';
import { client, keepToken } from './api';
import { SignInCard } from './sign-in';

/** Where an invitation's link leads. Opening it changes nothing, so a chat's preview cannot use it up. */
export function Invitation(): ReactNode {
  return (
    <SignInCard title="Choose a password">
      <Form
        action="Save and sign in"
        onSubmit={async ({ raw }) => {
          if (raw('again') !== raw('password')) throw new ApiError('The two passwords differ.', 400, 'again');
          await client.POST('/auth/invitation', {
            body: { token: location.hash.slice(1), password: raw('password') },
          });
          keepToken(null);
          location.replace('/');
        }}
      >
        {(field) => (
          <>
            <PasswordInput
              label="New password"
              description="At least 12 characters."
              autoComplete="new-password"
              autoFocus
              required
              {...field('password')}
            />
            <PasswordInput label="The same again" autoComplete="new-password" required {...field('again')} />
          </>
        )}
      </Form>
    </SignInCard>
  );
}
