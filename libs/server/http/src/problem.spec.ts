import { toProblem } from './problem';

it.each([
  ['ECONNREFUSED', 503],
  // A stopped container's name no longer resolves.
  ['ENOTFOUND', 503],
  ['EAI_AGAIN', 503],
  ['53300', 503],
  ['23505', 500],
])('answers the error %s with %i', (code, status) => {
  expect(toProblem(Object.assign(new Error('Failed'), { code }), 'request').status).toBe(status);
});
