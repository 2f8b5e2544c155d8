export { AddressGuard, type AddressPolicy, localAddressGuard, type Resolver } from './address-guard';
export { type Mail, sendMail } from './mail';
export { LEASE_MS, Outbox } from './outbox';
export { SecretBox } from './secret-box';
export { SEND_ERRORS, SEND_TIMEOUT_MS, Sender, type SendResult } from './sender';
export { DELIVERY_HEADER, signedHeaders } from './signed-headers';
