import { generalToolsOf, type RuleLayers } from '@muster/events';
import { decidingRule, strictest } from '@muster/registry';
import { judgeCommandLine } from './commands.ts';
import { FILE_TOOLS, judgePath } from './files.ts';
import { matchesName } from './patterns.ts';
import { type Verdict, verdictOf } from './verdict.ts';

export { mayRead } from './files.ts';

/**
 * The strictest answer that any layer gives for any subject. The first layer is the settings'.
 * Subjects are paths relative to the project for file tools, and the command line for bash.
 */
export async function judge(
  layers: RuleLayers,
  call: { tool: string; subjects: string[] },
): Promise<Verdict> {
  const subjects = call.subjects.length > 0 ? call.subjects : [''];
  const verdicts = await Promise.all(
    subjects.flatMap((subject) =>
      toolsFor(call.tool, subject).map((tool) => judgeSubject(layers, tool, subject)),
    ),
  );
  return strictest(verdicts) ?? { effect: 'allow', reason: 'No rule restricts it.' };
}

/** A specialised tool also answers to the rules of the general ones, for the kind of subject that each takes. */
function toolsFor(tool: string, subject: string): string[] {
  const isAddress = /^https?:\/\//.test(subject);
  return [
    tool,
    ...generalToolsOf(tool).filter((general) => subject && isAddress === (general === 'web_fetch')),
  ];
}

async function judgeSubject(layers: RuleLayers, tool: string, subject: string): Promise<Verdict | undefined> {
  if (tool === 'bash') return judgeCommandLine(layers, subject);
  if (FILE_TOOLS.includes(tool)) return judgePath(layers, tool, subject);

  const verdicts = layers.map((layer) => {
    const rule = decidingRule(layer, tool, (candidate) => matchesName(candidate, subject));
    return verdictOf(rule, subject || tool, layer);
  });
  return strictest(verdicts);
}
