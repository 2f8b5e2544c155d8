import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { CveDetails } from './cve-details';
import { CveEntries } from './cve-entries';
import { CveList } from './cve-list';
import { CvesController } from './cves.controller';
import { EnterpriseScoreController } from './enterprise-score.controller';
import { EnterpriseScores } from './enterprise-scores';
import { ExploitedMarks } from './exploited-marks';
import { ExploitedMarksController } from './exploited-marks.controller';
import { GuideCache } from './guide-cache';
import { ScoreHistoryController } from './score-history.controller';
import { CveSearch } from './search/cve-search';
import { IndexKeeper } from './search/index-keeper';

@Module({
  imports: [EstateModule],
  controllers: [CvesController, EnterpriseScoreController, ScoreHistoryController, ExploitedMarksController],
  providers: [
    CveDetails,
    CveList,
    CveSearch,
    IndexKeeper,
    CveEntries,
    ExploitedMarks,
    EnterpriseScores,
    GuideCache,
  ],
  exports: [CveDetails, CveList, GuideCache],
})
export class CvesModule {}
