import { type Engine, settingsFrom } from '@muster/engine';
import { DAY_MS, dayOf, type Micros } from '@muster/events';
import type { Project, Spend } from '../api.ts';
import type { Backend } from '../backend.ts';

const MOST_METERS = 4;

type DailyCost = { day: number; repository: string; cost: Micros };

export async function spendView(
  { engine, isLocal }: Backend,
  projects: Project[],
  fromDay: number,
): Promise<Spend> {
  const { summaries } = engine.store;
  const today = dayOf(Date.now());
  const monthStart = today - new Date(today * DAY_MS).getUTCDate() + 1;
  const period = { repositories: projects.map(({ key }) => key), fromDay };
  const [agents, models, people, costs] = await Promise.all([
    summaries.tallies(period, 'agent'),
    summaries.tallies(period, 'model'),
    summaries.tallies(period, 'person'),
    summaries.dailyCosts({ ...period, fromDay: Math.min(fromDay, monthStart) }),
  ]);
  const byDay = Map.groupBy(costs, ({ day }) => day);
  const days = Array.from({ length: today - fromDay + 1 }, (_, index) => fromDay + index);

  // A checkout has no daily or monthly ceiling.
  const hosted = isLocal ? [] : projects;
  const daily = await dailyCeilings(engine, hosted, byDay.get(today) ?? []);
  const monthly = monthlyCeilings(
    engine,
    hosted,
    costs.filter(({ day }) => day >= monthStart),
  );
  return {
    days: days.map((day) => ({ day, cost: total(byDay.get(day) ?? []) })),
    agents,
    models,
    people,
    dayCeiling: hosted.length === 1 ? daily[0]?.ceiling : undefined,
    ceilings: [...monthly, ...daily],
  };
}

/** Each repository's is the one that its latest run was held to. */
async function dailyCeilings(
  { store }: Engine,
  projects: Project[],
  today: DailyCost[],
): Promise<Spend['ceilings']> {
  const spending = projects.map(({ key, name }) => {
    return { key, name, spent: total(today.filter(({ repository }) => repository === key)) };
  });
  const meters = dearest(spending).map(async ({ key, name, spent }): Promise<Spend['ceilings']> => {
    const ids = (await store.runs.list({ repository: key, limit: 1 })).map(({ id }) => id);
    return (await store.summaries.find(ids)).map((run) => ({
      name,
      period: 'today',
      spent,
      ceiling: run.dayCeiling,
    }));
  });
  return (await Promise.all(meters)).flat();
}

/** An account has one installation. Only the repositories in view are counted, as on every other page. */
function monthlyCeilings({ operator }: Engine, projects: Project[], month: DailyCost[]): Spend['ceilings'] {
  const ceiling = settingsFrom(operator, undefined).settings.policy.installationMonthCost;
  const accounts = Map.groupBy(projects, ({ name }) => name.replace(/\/.*/, ''));
  return dearest(
    [...accounts].map(([name, owned]) => {
      const keys = new Set(owned.map(({ key }) => key));
      const spent = total(month.filter(({ repository }) => keys.has(repository)));
      return { name, period: 'this month' as const, spent, ceiling };
    }),
  );
}

function dearest<Meter extends { spent: Micros }>(meters: Meter[]): Meter[] {
  return meters.toSorted((first, second) => second.spent - first.spent).slice(0, MOST_METERS);
}

function total(costs: DailyCost[]): Micros {
  return costs.reduce((sum, { cost }) => sum + cost, 0);
}
