export { EPSS_DAYS_KEPT } from './epss-days';
export { readHistory } from './read-history';
