import { z } from 'zod';

const fieldsSchema = z.record(z.string(), z.unknown());
const wordsSchema = z.array(z.string());

/** A reviewer, a planner and a typed agent answer in JSON. Each field becomes a section; any other report stays. */
export function readable(report: string): string {
  try {
    const fields = Object.entries(fieldsSchema.parse(JSON.parse(report)));
    return fields.map(([name, value]) => `### ${name}\n\n${markdownOf(value)}`).join('\n\n') || report;
  } catch {
    return report;
  }
}

function markdownOf(value: unknown): string {
  if (typeof value === 'string') return value;
  const words = wordsSchema.safeParse(value).data;
  if (words) return words.map((item) => `- ${item}`).join('\n') || 'None.';
  return `\`\`\`json\n${JSON.stringify(value, undefined, 2)}\n\`\`\``;
}
