import { claudeCode } from './claude-code.ts';
import { copilot } from './copilot.ts';
import type { Dialect } from './dialect.ts';
import { geminiCli } from './gemini-cli.ts';
import { opencode } from './opencode.ts';

/** A new one is a file and a line here. */
export const DIALECTS: Dialect[] = [claudeCode, copilot, geminiCli, opencode];
