/**
 * The general tools whose work each specialised one also does. Whatever withholds or restricts the general tool
 * does the same to the specialised one, so that none is a way round a rule.
 */
const GENERAL_TOOLS = new Map([
  ['browser_read', ['web_fetch']],
  ['preview_screenshot', ['read', 'web_fetch']],
  ['canvas_read', ['read']],
  ['canvas_edit', ['read', 'edit', 'write']],
  ['image_generate', ['write']],
  ['data_ingest', ['read']],
  ['data_analyse', ['bash']],
]);

export function generalToolsOf(tool: string): string[] {
  return GENERAL_TOOLS.get(tool) ?? [];
}

/** Whether any of the tools is `general`, or does its work. */
export function amountTo(tools: string[], general: string): boolean {
  return tools.some((tool) => tool === general || generalToolsOf(tool).includes(general));
}
