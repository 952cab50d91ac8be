import { type AgentDefinition, MusterError, type RunState } from '@muster/events';
import type { Store } from '@muster/store';
import { z } from 'zod';
import { findRun } from '../logs.ts';

/** No agent file's handle has a colon, so a twin can take no agent's name. */
const PREFIX = 'twin:';
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$/u;
const LONGEST_PERSONA = 2000;

const PROMPT = `You are a peer to think with, in one conversation that lasts as long as this thread. \
Both people and agents talk to you here. You can read the code but not change it.

Your worth is an independent view. Read the code that a claim rests on before you agree with it, say so plainly when you think \
it is wrong, and change your mind for evidence rather than for insistence. The files may have changed since you last looked. \
Answer as you would across a desk: briefly, with your recommendation first.`;

const twinSchema = z.object({
  persona: z.string().optional(),
  /** The last run of the conversation that a reset ended. */
  forgotten: z.string().optional(),
});

export interface TwinWish {
  name: string;
  /** Kept until another is given. */
  persona?: string;
  reset?: boolean;
}

export interface Twin {
  agent: AgentDefinition;
  /** Its last turn, whoever asked for it. */
  latest?: RunState;
}

/** A thread's twin of this name, after any change of persona and any reset. */
export async function openTwin(store: Store, thread: string, wish: TwinWish): Promise<Twin> {
  const name = wish.name.trim().toLowerCase().replaceAll(/\s+/g, '-');
  if (!NAME.test(name)) throw new MusterError('A twin’s name is up to 40 letters, digits and hyphens.');
  if ((wish.persona?.length ?? 0) > LONGEST_PERSONA)
    throw new MusterError(`A persona may have ${LONGEST_PERSONA} characters. Put the rest in the message.`);

  const [row] = await store.runs.list({ thread, agent: PREFIX + name, limit: 1 });
  const { persona, forgotten } = await store
    .records('twins', twinSchema)
    .update(`${thread}/${name}`, (known) => ({
      persona: wish.persona || known?.persona,
      forgotten: wish.reset ? row?.id : known?.forgotten,
    }));
  const latest = row && row.id !== forgotten ? await findRun(store, row.id) : undefined;
  return { agent: twinAgent(name, persona), latest };
}

export function isTwin({ name }: Pick<AgentDefinition, 'name'>): boolean {
  return name.startsWith(PREFIX);
}

function twinAgent(name: string, persona: string | undefined): AgentDefinition {
  return {
    name: PREFIX + name,
    displayName: `Twin ${name}`,
    aliases: [name],
    description: 'A peer to think with.',
    prompt: [PROMPT, `Your name is ${name}.`, persona && `Your persona: ${persona}`]
      .filter(Boolean)
      .join('\n\n'),
    path: '',
    scope: 'built-in',
    tools: ['read', 'glob', 'grep'],
    rules: [],
    models: ['inherit'],
    callableByPeople: true,
    callableByAgents: true,
  };
}
