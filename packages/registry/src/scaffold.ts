import { stringify } from 'yaml';

/** The names that Muster gives to new agent files. It reads files of many more. */
export function isNewAgentName(name: string): boolean {
  return /^[a-z\d][a-z\d-]{0,63}$/.test(name);
}

/** The text of a new agent file. It starts read-only, so that more power is a choice. */
export function scaffoldAgent(name: string): string {
  return `---
${stringify({ name }).trim()}
description: Say what this agent does and when to call it.
# Add edit and write to change files, and bash to run commands.
tools: [read, glob, grep]
# model: fast
# max_cost: $0.50
---

You are a specialist in this repository. Describe the job here.

1. Say what to look at first.
2. Say what a good result is.
3. Say what to leave alone.

End with a short report that cites \`path:line\` for each finding.
`;
}
