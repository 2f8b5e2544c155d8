export { AddressGuard, type AddressPolicy, type Resolver } from './address-guard';
export { SecretBox } from './secret-box';
export { SEND_ERRORS, SEND_TIMEOUT_MS, type SendResult, Sender } from './sender';
export { DELIVERY_HEADER, signedHeaders } from './signed-headers';
