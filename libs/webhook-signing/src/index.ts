export { makeSecret } from './secret';
export { sign, SIGNATURE_HEADER, TOLERANCE_SECONDS, type Verdict, verify } from './signature';
