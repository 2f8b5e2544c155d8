import { evidenceOf } from './evidence';

it.each([
  ['User : admin\nPassword : hunter2\nPort : 21', 'User : admin\nPassword : [redacted]\nPort : 21'],
  ["Signed in with password 'hunter2'.", 'Signed in with password [redacted].'],
  ['ftp://admin:hunter2@example.com/', 'ftp://[redacted]@example.com/'],
  ['Authorization: Basic aHVudGVyMg==', 'Authorization: [redacted]'],
  ['GET /map?key=hunter2&zoom=3', 'GET /map?key=[redacted]&zoom=3'],
  ['Sent Bearer hunter2hunter2', 'Sent Bearer [redacted]'],
  ['Found eyJhbGciOiJub25lIn0.e30.abc here', 'Found [redacted] here'],
  ['root:$6$salt$hash:19000', 'root:[redacted]:19000'],
  ['-----BEGIN RSA PRIVATE KEY-----\nabc', '-----BEGIN RSA PRIVATE KEY-----[redacted]'],
  ['Banner: \x1b[2Jhello', 'Banner: hello'],
])('makes %j safe to keep', (output, evidence) => {
  expect(evidenceOf(output, 'A check')).toBe(evidence);
});
