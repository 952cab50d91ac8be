// Git runs this on each push, with the incoming objects in quarantine and the updates on standard input.
import { text } from 'node:stream/consumers';
import { BareRepository } from './bare-repository.ts';
import { type PushPolicy, objectionTo } from './ref-rules.ts';

const git = new BareRepository(process.cwd(), process.env);
const policy: PushPolicy = JSON.parse(process.env.PUSH_POLICY!);

for (const line of (await text(process.stdin)).trim().split('\n')) {
  const [before = '', after = '', ref = ''] = line.split(' ');
  const objection = objectionTo(git, { ref, before, after }, policy);
  if (objection) {
    console.error(`error: ${objection}`);
    process.exitCode = 1;
  }
}
