import { Box, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import type { Schemas } from '../api';
import { countOf } from './effects';
import { PreviewList } from './preview-list';

const LISTS = [
  ['fixed', 'Would close'],
  ['held', 'Would close once confirmed'],
  ['reopened', 'Would reopen'],
  ['new', 'Would open'],
] as const;

export function ReportPreview({
  preview,
  result,
}: {
  preview: Schemas['ReportPreview'];
  result: Schemas['ImportSummary'];
}): ReactNode {
  return LISTS.map(([effect, title]) => (
    <PreviewList
      key={effect}
      title={title}
      total={countOf(result, effect)}
      items={preview[effect]}
      isOpen={effect === 'fixed'}
    >
      {(finding) => (
        <Group gap="xs" wrap="nowrap" align="flex-start">
          <Box w={100} flex="none">
            <BandBadge band={finding.band} score={finding.score} />
          </Box>
          <Text size="sm" lineClamp={2}>
            {finding.title}{' '}
            <Text span size="xs" c="dimmed">
              {[finding.asset, finding.location].filter(Boolean).join(' · ')}
            </Text>
          </Text>
        </Group>
      )}
    </PreviewList>
  ));
}
