import { createInterface } from 'node:readline';
import { openMuster, type Proposal, type TeamAnswer, type TeamOptions } from '@muster/engine';
import { MusterError } from '@muster/events';
import { parseComment } from '@muster/github';
import { dim, isInteractive, print, printError } from '../terminal.ts';
import { stepLines } from '../views/steps.ts';
import { cardView, TEAM_COMMANDS } from '../views/team.ts';
import { conclude, interruption, limitsOf, type RunFlags } from './run.ts';

export interface TeamFlags extends Pick<RunFlags, 'model' | 'budget' | 'time' | 'review' | 'resume'> {
  retry?: string;
}

type ReadLine = () => Promise<string | undefined>;

export async function team(objective: string, flags: TeamFlags): Promise<void> {
  const options = { team: teamOf(objective, flags), ...limitsOf(flags) };
  const prompts = isInteractive ? await import('../prompts.ts') : undefined;
  const stop = interruption();
  await using muster = await openMuster({
    confirmCommand: prompts && ((script, problem) => prompts.confirmCommand(script, problem, stop)),
  });
  using piped = prompts ? undefined : createInterface({ input: process.stdin, signal: stop.signal });
  const lines = piped?.[Symbol.asyncIterator]();
  const readLine: ReadLine = async () =>
    prompts
      ? (await prompts.askQuestion({ callId: '', kind: 'question', text: 'Your answer' }, stop, stop.signal))
          .text
      : (await lines?.next())?.value;

  const tree = await muster.team({
    ...options,
    signal: stop.signal,
    onEvent: stepLines(print, false),
    onQuestion: prompts && ((question, moot) => prompts.askQuestion(question, stop, moot)),
    onProposal: (proposal) => askAbout(proposal, readLine),
  });
  const { id, status, result } = tree.state;
  if (status !== 'completed') process.exitCode = 1;
  if (result) await conclude(muster, tree, prompts);
  else print(`No specialist has run. \`muster team --resume ${id}\` shows the card again.`);
}

function teamOf(objective: string, { resume, retry }: TeamFlags): TeamOptions['team'] {
  if (resume && objective) throw new MusterError('Give an objective or --resume, not both.');
  if (retry && !resume) throw new MusterError('--retry needs the team’s id: --resume <id> --retry <role>.');
  return resume ? { resume, retry } : { objective };
}

/** Takes the commands that a comment does, with or without their `/muster`. */
async function askAbout(proposal: Proposal, readLine: ReadLine): Promise<TeamAnswer | undefined> {
  if (proposal.problem) printError(proposal.problem);
  else print(`\n${cardView(proposal)}\n\n${dim(`Type ${TEAM_COMMANDS}`)}`);
  // A script cannot see that its edit failed, and its next line would accept a team that it did not want.
  if (proposal.problem && !isInteractive) return undefined;

  for (let line = await readLine(); line !== undefined; line = await readLine()) {
    if (line.trim() === '') continue;
    const answer = answerIn(line);
    if (answer) return answer;
    printError(`"${line.trim().slice(0, 80)}" is not an answer. Type ${TEAM_COMMANDS}.`);
    if (!isInteractive) break;
  }
  return undefined;
}

function answerIn(line: string): TeamAnswer | undefined {
  const words = line.trim().replace(/^\/muster\s+/, '');
  const [command] = parseComment(`/muster ${words}`, { agents: [], app: 'muster' });
  if (command?.kind === 'accept' || command?.kind === 'cancel')
    return command.target ? undefined : { kind: command.kind };
  if (command?.kind === 'revise') return { kind: 'revise', text: command.text };
  if (command?.kind === 'remove') return { kind: 'remove', role: command.role };
  return command?.kind === 'edit' || command?.kind === 'limit' ? command : undefined;
}
