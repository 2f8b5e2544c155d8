import { toErrorBody } from './error-body';

it.each([
  [402, 'upgrade_required'],
  [429, 'rate_limited'],
  [415, 'invalid_request'],
  [500, 'internal_error'],
])('gives the status %i the code %s, beside the fields of its refusal', (status, error) => {
  const problem = { field: null, detail: 'Why.' };
  expect(toErrorBody({ status, ...problem, fields: { window: 'day' } })).toEqual({
    error,
    ...problem,
    window: 'day',
  });
});
