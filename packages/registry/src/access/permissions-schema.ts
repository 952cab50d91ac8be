import { MusterError, type Rule } from '@muster/events';
import { z } from 'zod';
import { reading } from '../header/values.ts';
import { rulesFor } from './rules.ts';
import { readRestrictedList } from './tool-list.ts';

const MAX_RULES = 500;
const EFFECTS = ['allow', 'ask', 'deny'] as const;
const ADVICE =
  'Give each tool allow, ask or deny, or a map of patterns to those words, like `bash: {"git push *": deny}`.';

const listedRuleSchema = z.union([
  z.strictObject({ tool: z.string(), pattern: z.string().default('*'), effect: z.string() }),
  z
    .strictObject({ action: z.string(), resource: z.string().default('*'), effect: z.string() })
    .transform(({ action, resource, effect }) => ({ tool: action, pattern: resource, effect })),
]);

const wordSchema = z.union([z.string(), z.boolean()]);
const byToolSchema = z.record(z.string(), z.union([wordSchema, z.record(z.string(), wordSchema)]));
const byEffectSchema = z.partialRecord(z.enum(EFFECTS), z.array(z.string()), ADVICE);

/** A `permissions:` value, in any dialect's form, as one layer of rules. */
export const permissionsSchema = z
  .union(
    [
      z.string().transform((effect) => [{ tool: '*', pattern: '*', effect }]),
      z.array(listedRuleSchema),
      byToolSchema.transform(flattenByTool),
      byEffectSchema.transform(flattenByEffect),
    ],
    ADVICE,
  )
  .transform(reading(toLayer));

interface WrittenRule {
  tool: string;
  pattern: string;
  effect: string | boolean;
}

function flattenByTool(map: z.infer<typeof byToolSchema>): WrittenRule[] {
  return Object.entries(map).flatMap(([tool, value]) => {
    const patterns = typeof value === 'object' ? value : { '*': value };
    return Object.entries(patterns).map(([pattern, effect]) => ({ tool, pattern, effect }));
  });
}

/** Claude Code's form, in which deny beats ask beats allow, and changes that `allow` leaves out are asked about. */
function flattenByEffect(lists: z.infer<typeof byEffectSchema>): WrittenRule[] {
  const unlisted = lists.allow ? ['bash', 'edit'].map((tool) => ({ tool, pattern: '*', effect: 'ask' })) : [];
  const listed = EFFECTS.flatMap((effect) =>
    (lists[effect] ?? []).map((tool) => ({ tool, pattern: '*', effect })),
  );
  return [...unlisted, ...listed];
}

function toLayer(written: WrittenRule[]): Rule[] {
  if (written.length > MAX_RULES)
    throw new MusterError(`There are over ${MAX_RULES} rules. Join some with \`*\`.`);
  const named = new Set(written.map((rule) => rule.tool));

  return written.flatMap((rule) => {
    const effect = effectOf(rule);
    return readRestrictedList([rule.tool]).flatMap(({ tools, patterns }) => {
      // `list: allow` must not undo `glob: deny`, though both names mean one tool here.
      const isOverruled = (tool: string): boolean =>
        effect === 'allow' && !rule.tool.toLowerCase().startsWith(tool) && named.has(tool);
      const targets = patterns.length > 0 ? patterns : [rule.pattern];
      return tools
        .filter((tool) => !isOverruled(tool))
        .flatMap((tool) => targets.flatMap((target) => rulesFor(tool, target, effect)));
    });
  });
}

function effectOf({ tool, effect }: WrittenRule): Rule['effect'] {
  if (typeof effect === 'boolean') return effect ? 'allow' : 'deny';
  const known = EFFECTS.find((word) => word === effect.trim().toLowerCase());
  if (!known) throw new MusterError(`"${effect}" is not a rule for ${tool}. Write allow, ask or deny.`);
  return known;
}
