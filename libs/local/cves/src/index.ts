export { CveDetail } from './cve-detail.dto';
export { CveDetails } from './cve-details';
export { CveList } from './cve-list';
export { CveFilterQuery } from './cve-list.dto';
export { DetailParams } from './cve-params';
export { CveRow, toCveRow } from './cve-row.dto';
export { CvesModule } from './cves.module';
export { factsDigestOf, type Guide, GuideCache } from './guide-cache';
export { guideFactsOf } from './guide-facts';
