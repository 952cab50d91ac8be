import { type Chooser, type ModelChoice, MusterError, thinkingLevelSchema } from '@muster/events';
import { type Catalogue, isFamily, plain, type Route } from './catalogue.ts';
import { Unpriced } from './errors.ts';
import type { ModelWishes } from './models.ts';
import { reasons, tierOf, vendorOf } from './traits.ts';

type Wish = ModelWishes['models'][number];

export function choose(catalogue: Catalogue, wishes: ModelWishes): ModelChoice {
  const notes: string[] = [];
  const { route, by } = chooseRoute(catalogue, wishes, notes);
  const thinking = wishes.thinking[0] ?? { level: reasons(route.id) ? 'low' : 'off', by: 'default' };
  return {
    model: route.name,
    modelChosenBy: by,
    thinking: thinking.level,
    thinkingChosenBy: thinking.by,
    notes,
  };
}

/** One tier up, with the same provider unless the operator's tiers say otherwise. At the top it thinks harder. */
export function stronger(catalogue: Catalogue, choice: ModelChoice): ModelChoice {
  const author = catalogue.find(choice.model);
  const tier = tierOf(author.id);
  const above = tier === 'fast' ? 'default' : 'reasoning';
  const candidate =
    tier === 'reasoning' ? author : tryRoute(() => catalogue.tier(above, author.provider), []);
  const reviewer = candidate && isUpgrade(candidate, author) ? candidate : author;

  const levels = thinkingLevelSchema.options;
  const least = reviewer.name === author.name ? 'medium' : 'low';
  const level = levels.indexOf(choice.thinking) > levels.indexOf(least) ? choice.thinking : least;
  const thinking = reasons(reviewer.id) ? level : choice.thinking;
  return { model: reviewer.name, modelChosenBy: 'default', thinking, thinkingChosenBy: 'default', notes: [] };
}

/** Names say nothing of a local model's strength. Among the rest, a lower price is taken as a weaker model. */
function isUpgrade(candidate: Route, author: Route): boolean {
  if (candidate.provider.name === 'ollama') return false;
  if (tierOf(candidate.id) === 'reasoning') return true;
  return candidate.tariff.ratesFor(0).output >= author.tariff.ratesFor(0).output;
}

function chooseRoute(
  catalogue: Catalogue,
  wishes: ModelWishes,
  notes: string[],
): { route: Route; by: Chooser } {
  for (const [by, group] of Map.groupBy(wishes.models, (wish) => wish.by)) {
    for (const wish of group) {
      if (plain(wish.name) === 'inherit') {
        if (wishes.parent) return { route: catalogue.find(wishes.parent.model), by: 'parent' };
        continue;
      }
      if (by === 'request' && !isFamily(wish.name)) return { route: catalogue.find(wish.name), by };
      const route = tryRoute(() => catalogue.find(wish.name), notes, by);
      if (route) return { route, by };
    }
    const route = equalOf(catalogue, group, notes);
    if (route) return { route, by };
  }
  return { route: catalogue.tier('default'), by: 'default' };
}

/** A model of the same tier as the first wish whose name shows one. */
function equalOf(catalogue: Catalogue, wishes: Wish[], notes: string[]): Route | undefined {
  const ids = wishes.map((wish) => plain(wish.name).replace(/.*\//, ''));
  const id = ids.find((candidate) => isFamily(candidate) || vendorOf(candidate));
  if (id === undefined) return undefined;
  const route = tryRoute(() => catalogue.tier(tierOf(id)), notes);
  if (route) notes.push(`${route.name} stands in for ${id}.`);
  return route;
}

/** An agent file may name any model. A price missing for one that the settings name is a mistake to report. */
function tryRoute(find: () => Route, notes: string[], by?: Chooser): Route | undefined {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof MusterError) || (error instanceof Unpriced && by === 'settings')) throw error;
    notes.push(error.message);
    return undefined;
  }
}
