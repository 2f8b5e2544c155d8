import { ApiError, messageOf } from './http';
import { inPageWords, labelOf } from './wording';

it.each([
  ['expiresAt must be in the future.', 'The last day must be in the future.'],
  ['It failed. Check aiProvider and aiUrl.', 'It failed. Check the kind of host and the model’s address.'],
  ['It is in_review.', 'It is in review.'],
  ['the connection failed with UND_ERR_SOCKET', 'the connection failed'],
  ['DELETE /api/exceptions/3 ends it.', 'An admin can end it on the Exceptions page.'],
])('words %j as the pages do', (message, shown) => expect(inPageWords(message)).toBe(shown));

it.each(['in_review.csv: line 3: asset_criticality must be low', 'Run `set aiUrl`.', 'No tag "in_review".'])(
  "leaves a user's own words and commands as they are: %s",
  (message) => expect(inPageWords(message)).toBe(message),
);

it('spells out any field that a refusal blames', () => {
  const refusal = ApiError.from(400, '{"error":"issueType must be a text.","field":"issueType"}');
  expect([messageOf(refusal), labelOf('expiresAt')]).toEqual(['Issue type must be a text.', 'Last day']);
});
