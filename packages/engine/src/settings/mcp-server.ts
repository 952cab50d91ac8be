import { z } from 'zod';
import { plainValue, strings } from './values.ts';

const tools = strings.optional().describe('The only tools of this server that agents may have.');

const serverSchema = z.union(
  [
    z.strictObject({
      url: z.url({ protocol: /^https?$/ }),
      token_env: z.string().optional().describe('The variable that holds its bearer token.'),
      token_header: z.string().optional().describe('A header to send the bare token in instead.'),
      tools,
    }),
    z.strictObject({
      command: z.string(),
      args: z.array(plainValue).optional(),
      env: z.record(z.string(), plainValue).optional(),
      pass_env: strings.optional().describe('Variables of Muster’s own to pass on.'),
      tools,
    }),
  ],
  'expected a map with url, token_env, token_header and tools, or with command, args, env, pass_env and tools',
);

export const mcpServersSchema = z.record(
  z.string().regex(/^[a-z][a-z\d_-]{0,31}$/),
  serverSchema,
  'expected servers by name, each name up to 32 lower-case letters, digits and hyphens',
);
