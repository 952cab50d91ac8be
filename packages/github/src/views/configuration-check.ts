import type { Audit } from '@muster/engine';
import { paragraphs, plural, redactSecrets } from '@muster/events';
import type { Problem } from '@muster/registry';
import { inlineText } from '../text/index.ts';
import { sentence } from './evidence.ts';
import { code, dotted, fitted, listWithin } from './markup.ts';

export const CONFIGURATION_CHECK = 'Muster agents and settings';

const MOST_ANNOTATIONS = 50;

interface ConfigurationCheck {
  name: string;
  conclusion: 'success' | 'neutral' | 'failure';
  output: { title: string; summary: string; annotations: Annotation[] };
}

interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: 'failure' | 'warning';
  message: string;
}

/** Fails for a file that would be refused. It is neutral when there is something for a reviewer to weigh. */
export function configurationCheck(
  { gains, changedSettings }: Audit,
  problems: Problem[],
): ConfigurationCheck {
  const { error: errors = [], warning: warnings = [] } = Object.groupBy(problems, ({ severity }) => severity);
  const title = dotted(
    errors.length > 0 && plural(errors.length, 'error'),
    warnings.length > 0 && plural(warnings.length, 'warning'),
    gains.length > 0 && `${plural(gains.length, 'agent gains', 'agents gain')} powers`,
    changedSettings.length > 0 && `${plural(changedSettings.length, 'setting')} changed`,
  );
  const gained = gains.map(({ agent, isNew, powers }) => {
    return `${code(agent.name)} ${isNew ? 'is new, and can' : 'can now also'} ${sentence(powers.join(', ') || 'only answer', 1500)}`;
  });
  const ordered = [...errors, ...warnings];
  const summary = fitted((room) =>
    paragraphs(
      gained.length > 0 ? `### Powers gained\n\n${listWithin(gained, room / 2)}` : 'No agent gains a power.',
      changedSettings.length > 0 && `### Settings changed\n\n${changedSettings.map(code).join(', ')}`,
      ordered.length > 0 && `### Problems\n\n${listWithin(ordered.map(problemLine), room / 2)}`,
      '<sub>None of this takes effect until it is on the default branch.</sub>',
    ),
  );
  return {
    name: CONFIGURATION_CHECK,
    conclusion: errors.length > 0 ? 'failure' : title ? 'neutral' : 'success',
    output: {
      title: title || 'No problems and no new powers',
      summary,
      annotations: ordered.slice(0, MOST_ANNOTATIONS).map(annotation),
    },
  };
}

export function problemLine({ path, line, message }: Problem): string {
  return `${code(line ? `${path}:${line}` : path)} ${inlineText(message, 300)}`;
}

function annotation({ path, line = 1, severity, message }: Problem): Annotation {
  const level = severity === 'error' ? 'failure' : 'warning';
  return {
    path,
    start_line: line,
    end_line: line,
    annotation_level: level,
    message: redactSecrets(message).slice(0, 4000),
  };
}
