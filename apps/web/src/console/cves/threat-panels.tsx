import { Badge, Group, Stack, Text } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { GRANTS, REQUIRES } from '../../shared/chain-words';
import { percent, words } from '../../shared/format';
import { OutsideLink } from '../../shared/links';
import { Facts, Panel } from '../../shared/page';
import type { Schemas } from '../api';
import { CveLink, Detail } from '../cells';
import type { CveProps } from './fact-panels';
import { ShortList } from '../short-list';

const MATURITIES: Record<Schemas['PublicExploit']['maturity'], string> = {
  poc: 'Proof of concept',
  template: 'Scanner template',
  weaponised: 'Weaponised',
};

const rankOf = ({ maturity }: Schemas['PublicExploit']): number => Object.keys(MATURITIES).indexOf(maturity);

function actorUse({
  actorName,
  ransomware,
  confidence,
  evidence,
  sources,
  url,
}: Schemas['ActorUse']): ReactNode {
  return (
    <>
      <Group gap={6}>
        <b>{actorName}</b>
        {ransomware && <Badge color="red">Ransomware</Badge>}
        <Text size="xs" c="dimmed">
          <OutsideLink href={url}>{sources.join(', ')}</OutsideLink> · confidence {percent(confidence)}
        </Text>
      </Group>
      <Detail lines={3}>{evidence}</Detail>
    </>
  );
}

export function Actors({ cve: { actors, heuristicActors } }: CveProps): ReactNode {
  return (
    <Panel title="Who uses it" hint="Only documented use moves the score.">
      <Stack gap="xs">
        <ShortList items={actors} empty="No source that was synced names an actor.">
          {actorUse}
        </ShortList>
        {heuristicActors.length > 0 && (
          <Text size="xs" fw={600} c="dimmed">
            Guesses from shared products and techniques, which do not move the score
          </Text>
        )}
        <ShortList items={heuristicActors} shown={0}>
          {actorUse}
        </ShortList>
      </Stack>
    </Panel>
  );
}

export function Chains({ cve: { chain, chains, followOns } }: CveProps): ReactNode {
  const known = chains.length > 0 && (
    <ShortList items={chains} shown={3}>
      {({ kind, steps, evidence }) => (
        <>
          <Group gap={6}>
            <Badge color="gray">{words(kind)}</Badge>
            {steps.map((id, index) => (
              <Fragment key={id}>
                {index > 0 && '+'}
                <CveLink id={id} />
              </Fragment>
            ))}
          </Group>
          {evidence.map(({ source, text, url }, index) => (
            <Detail key={index} lines={3}>
              <OutsideLink href={url}>{source}</OutsideLink>: {text}
            </Detail>
          ))}
        </>
      )}
    </ShortList>
  );
  const possible = followOns.length > 0 && (
    <ShortList items={followOns} shown={3}>
      {({ cveId, reason }) => (
        <>
          <CveLink id={cveId} />
          <Detail lines={2}>{reason}</Detail>
        </>
      )}
    </ShortList>
  );
  return (
    <Panel
      title="Chains"
      hint="What it needs and gives, and what could follow it, are derived by rule. A reported chain has a source; a validated one was run in a lab."
    >
      <Facts
        rows={[
          ['Needs', chain.requires ? REQUIRES[chain.requires] : 'unknown'],
          ['Gives', chain.grants.map((grant) => GRANTS[grant]).join(', ') || 'unknown'],
          ['Known chains', known],
          ['Could lead to', possible],
        ]}
      />
    </Panel>
  );
}

export function Exploits({ cve }: CveProps): ReactNode {
  return (
    <Panel title="Public exploits">
      <ShortList
        items={cve.exploits.toSorted((a, b) => rankOf(b) - rankOf(a))}
        shown={4}
        empty="No source that was synced lists one."
      >
        {({ title, url, source, maturity, publishedOn }) => (
          <>
            <OutsideLink href={url}>{title ?? url}</OutsideLink>
            <Detail>{[MATURITIES[maturity], source, publishedOn].filter(Boolean).join(' · ')}</Detail>
          </>
        )}
      </ShortList>
    </Panel>
  );
}
