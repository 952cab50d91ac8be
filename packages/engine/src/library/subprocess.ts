// The process that `inSubprocess` starts. It shares the caller's store, and hears of answers and stops through that.
import type { ToolResult } from '@muster/events';
import { follow } from '../local/follow.ts';
import { workOn } from '../local/open-project.ts';
import { heedControl } from '../local/put-question.ts';
import type { Order, Reply, Request } from './in-subprocess.ts';
import { openLibrary } from './open-library.ts';
import { hostedTool } from './plugin-tools.ts';

const send = (request: Request): void => void process.send?.(request, () => undefined);
const orphaned = new Promise((resolve) => process.once('disconnect', resolve));
const order = await new Promise<Order>((resolve) => process.once('message', resolve));
const library = await openLibrary({ directory: order.directory });
const { engine, lifecycle } = library.project;

const pending: ((result: ToolResult) => void)[] = [];
process.on('message', ({ key, result }: Reply) => pending[key]?.(result));
library.addTools(
  order.tools.map((tool) =>
    hostedTool(
      tool,
      (input, { callId }) =>
        new Promise((resolve) => send({ key: pending.push(resolve) - 1, tool: tool.name, input, callId })),
    ),
  ),
);

async function carryOut(): Promise<void> {
  await workOn(library.project);
  await lifecycle.wake((await lifecycle.tree(order.runId)).state.spec);
  send('ready');
  for await (const event of follow(engine.store, order.runId)) await heedControl(lifecycle, event);
}

// With its caller gone it hands the run back, to be resumed, rather than spend for nobody.
await Promise.race([carryOut(), orphaned]);
await engine.store.close();
process.exit(0);
