export { FallbackStore } from './fallback-store';
export { MemoryStore } from './memory-store';
export { Pool, type PoolOptions, type Release } from './pool';
export {
  DAY_MS,
  checkQuota,
  judge,
  type Quota,
  type QuotaStore,
  type Refund,
  type Refused,
  type Usage,
  type Verdict,
} from './quota';
export { RedisStore } from './redis-store';
