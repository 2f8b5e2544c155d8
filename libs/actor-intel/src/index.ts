export { ActorIntel } from './actor-intel';
export type * from './knowledge';
export { nameKey } from './names';
export { SOURCES } from './sources';
export type * from './types';
