import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, percent, plural } from '../../shared/format';
import { Loaded } from '../../shared/states';
import { api } from '../api';
import { Figure } from '../figure';

export function KeyFigures(): ReactNode {
  const summary = api.useQuery('get', '/api/metrics/summary');
  return (
    <Loaded query={summary} rows={2}>
      {({ metrics, distribution: { ACT, ATTEND, TRACK, MONITOR } }) => (
        <SimpleGrid cols={{ base: 2, sm: 3, lg: 6 }} spacing="sm">
          <Figure
            name="In the ACT band"
            value={count(ACT)}
            note={`and ${count(ATTEND)} in ATTEND`}
            hint="Open findings that score 80 or more. ATTEND is 60 to 79."
            to="/findings?band=ACT"
            alarming={ACT > 0}
          />
          <Figure
            name="Known exploited"
            value={count(metrics.kevFindings)}
            note="with a CVE in CISA KEV"
            hint="Open findings with a CVE in CISA’s catalog of known exploited vulnerabilities."
            to="/findings?kev=1"
          />
          <Figure
            name="Overdue"
            value={count(metrics.overdueFindings)}
            note="open, past their deadline"
            hint="Open findings past the deadline that their band or SLA policy gives them."
            to="/findings?overdue=1"
            alarming={metrics.overdueFindings > 0}
          />
          <Figure
            name="Open findings"
            value={count(metrics.openFindings)}
            note={`${count(TRACK + MONITOR)} score under 60`}
            hint="Informational findings with no CVE are left out, as are accepted and dismissed ones."
            to="/findings"
          />
          <Figure
            name="Fixed"
            value={count(metrics.fixedFindings)}
            note={
              metrics.avgTimeToRemediate === null
                ? 'a rescan closes findings'
                : `in ${plural(Math.round(metrics.avgTimeToRemediate), 'day')} on average`
            }
            hint="Findings that a later scan no longer showed or that were closed by hand, and the mean time that this took."
            to="/findings?state=fixed"
          />
          <Figure
            name="Deadlines met"
            value={metrics.slaComplianceRate === null ? '–' : percent(metrics.slaComplianceRate)}
            note={metrics.slaComplianceRate === null ? 'none met or missed yet' : 'of those met or missed'}
            hint="Findings fixed by their deadline, over those and all missed deadlines, over all time. One that is not yet due counts as neither."
          />
        </SimpleGrid>
      )}
    </Loaded>
  );
}
