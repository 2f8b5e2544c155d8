export { Cookie } from './cookie';
export { emailAddress, givenPassword, newPassword, parseEmail } from './credentials';
export { requireSameOrigin } from './same-origin';
export { type StoredSession, SessionStore } from './session-store';
export { Throttle, THROTTLED } from './throttle';
