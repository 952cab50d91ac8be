import { formatDollars } from '@muster/budget';
import type { Tally } from '@muster/store';
import { keepPreviousData } from '@tanstack/react-query';
import { ChartColumn, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Spend } from '../../api.ts';
import { Choices } from '../parts/choices.tsx';
import { Heading } from '../parts/heading.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { BASE, useServer, withQuery } from '../server.ts';
import { useParameter } from '../session.ts';
import { Bars } from './bars.tsx';
import { DailyChart } from './daily-chart.tsx';

const PERIODS = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }));
const REFRESH_MS = 15_000;
const NEARLY_SPENT = 0.8;

export function SpendPage(): ReactNode {
  const [project] = useParameter('project');
  const [days = '30', setDays] = useParameter('days');
  const query = useServer<Spend>(
    '/spend',
    { project, days },
    { placeholderData: keepPreviousData, refetchInterval: REFRESH_MS },
  );
  return (
    <>
      <Heading title="Spend" spansProjects>
        <Choices label="Period" value={days} options={PERIODS} onChange={setDays} />
        <a className="button" href={withQuery(`${BASE}/api/spend.csv`, { project, days })} download>
          <Download /> Export CSV
        </a>
      </Heading>
      <Loaded query={query}>
        {(spend) =>
          spend.agents.length > 0 ? (
            <Charts spend={spend} />
          ) : (
            <Empty icon={ChartColumn} title={`Nothing spent in the last ${days} days`}>
              Each model call is counted here as soon as it is paid for.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Charts({ spend }: { spend: Spend }): ReactNode {
  const sum = (name: Exclude<keyof Tally, 'name'>): number =>
    spend.agents.reduce((total, tally) => total + tally[name], 0);
  const input = sum('fresh') + sum('cacheRead') + sum('cacheWrite');
  const byCost = (tallies: Tally[]): Parameters<typeof Bars>[0]['bars'] =>
    tallies.map(({ name, cost }) => ({
      name,
      share: cost / (tallies[0]?.cost || 1),
      value: formatDollars(cost),
    }));
  const ceilings = spend.ceilings.map(({ name, period, spent, ceiling }) => ({
    name: `${name}, ${period}`,
    share: spent / ceiling,
    value: `${formatDollars(spent)} of ${formatDollars(ceiling)}`,
    isUrgent: spent / ceiling >= NEARLY_SPENT,
  }));
  const applied = spend.agents
    .filter(({ changes }) => changes > 0)
    .map(({ name, changes, applied: count }) => ({
      name,
      share: count / changes,
      value: `${percent(count, changes)} · ${count} of ${changes}`,
    }));

  return (
    <>
      <dl className="figures">
        <Figure
          name="Spent"
          value={formatDollars(sum('cost'))}
          note={`${formatDollars(sum('cost') / spend.days.length)} a day`}
        />
        <Figure name="Runs" value={sum('runs').toLocaleString('en')} note="with children and reviewers" />
        <Figure
          name="Cache hit rate"
          value={percent(sum('cacheRead'), input)}
          note={`of ${input.toLocaleString('en', { notation: 'compact' })} input tokens`}
        />
        <Figure
          name="Changes applied"
          value={percent(sum('applied'), sum('changes'))}
          note={`${sum('applied')} of ${sum('changes')} offered`}
        />
      </dl>
      <DailyChart days={spend.days} ceiling={spend.dayCeiling} />
      <div className="tiles">
        <Bars title="By agent" bars={byCost(spend.agents)} />
        <Bars title="By model" bars={byCost(spend.models)} />
        <Bars title="By person" bars={byCost(spend.people)} />
      </div>
      <div className="tiles">
        {ceilings.length > 0 && (
          <Bars title="Against the ceilings" note="Counts only the repositories in view" bars={ceilings} />
        )}
        {applied.length > 0 && <Bars title="Changes applied, by agent" bars={applied} />}
      </div>
    </>
  );
}

function Figure({ name, value, note }: Record<'name' | 'value' | 'note', string>): ReactNode {
  return (
    <div className="card">
      <dt>{name}</dt>
      <dd>
        {value}
        <small>{note}</small>
      </dd>
    </div>
  );
}

function percent(part: number, whole: number): string {
  return whole > 0 ? `${Math.round((100 * part) / whole)}%` : '–';
}
