import { z } from 'zod';

export interface Answer {
  /** Absent when the reviewer gave neither of the two. */
  verdict?: 'approved' | 'rewritten';
  objections: string[];
  report: string;
}

const jsonSchema = z.object({
  verdict: z.string(),
  objections: z.union([z.array(z.string()), z.string().transform((text) => [text])]).nullish(),
  report: z.string().nullish(),
});

const NO_OBJECTION =
  /^(?:[\s([*_-]*(?:none|n\/a|no objections?|nothing)?[\s)\].*_]*$|none(?:[.,;:]| [-–—(]))/i;

/** Reads the form that was asked for, dressed in Markdown or not, and the same fields as JSON. */
export function readAnswer(text: string): Answer {
  const answer = text
    .replaceAll('\r\n', '\n')
    .trim()
    .replace(/^```\w*\n([^]*)\n```$/, '$1');
  const { verdict, objections, report } = fromJson(answer) ?? fromLabels(answer);
  return {
    verdict: verdictOf(verdict),
    objections: (objections ?? [])
      .map((objection) => objection.trim())
      .filter((objection) => !NO_OBJECTION.test(objection)),
    report: report?.trim() ?? '',
  };
}

function fromJson(answer: string): z.infer<typeof jsonSchema> | undefined {
  // JSON that a labelled answer quotes is not the answer.
  if (label('verdict').test(answer.slice(0, answer.indexOf('{')))) return undefined;
  try {
    return jsonSchema.parse(JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)));
  } catch {
    return undefined;
  }
}

function fromLabels(answer: string): z.infer<typeof jsonSchema> {
  const [head, report] = splitAt(answer, 'report');
  const [opening, objections = ''] = splitAt(head, 'objections');
  const [, verdict] = splitAt(head, 'verdict');
  const items = splitAt(objections, 'verdict')[0].split(/^ ?(?:[-*•]|\d+[.)]) +/m);
  // With no label, only a verdict that stands alone counts.
  const alone = /^\W*(\w+)\W*$/.exec(opening.split('\n', 1).join(''))?.[1];
  return {
    verdict: verdict ?? alone ?? '',
    objections: items.map((item) => item.replace(/\s+/g, ' ')),
    report,
  };
}

function splitAt(text: string, name: string): [before: string, after?: string] {
  const match = label(name).exec(text);
  return match ? [text.slice(0, match.index), text.slice(match.index + match[0].length)] : [text];
}

function label(name: string): RegExp {
  return new RegExp(
    String.raw`^[#*_ ]{0,8}(?:final |new |rewritten )?${name}[*_]{0,2} ?(?::(?:\*\*|__)?|$)`,
    'im',
  );
}

function verdictOf(text: string): Answer['verdict'] {
  if (/^\W*approved?\b(?! or\b)/i.test(text)) return 'approved';
  return /^\W*(?:rewrit|revised)/i.test(text) ? 'rewritten' : undefined;
}
