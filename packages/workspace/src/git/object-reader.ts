import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { MusterError } from '@muster/events';

export interface GitObject {
  id: string;
  bytes: number;
  /** Empty unless it was asked for. */
  content: Buffer;
}

interface Question extends PromiseWithResolvers<GitObject | undefined> {
  command: 'info' | 'contents';
}

const IDLE_MS = 10_000;

/** Keeps one `git cat-file --batch-command` for as long as questions come, since starting it costs fifty answers. */
export class ObjectReader {
  /** It has no pipes if the process was out of file descriptors, and then only reports an error. */
  readonly #child: ChildProcess;
  readonly #onEnd: () => void;
  readonly #idle = setTimeout(() => this.#questions.length === 0 && this.end(), IDLE_MS).unref();
  readonly #questions: Question[] = [];
  #chunks: Buffer[] = [];
  /** How many more bytes the answer in hand needs. */
  #missing = 0;

  constructor(child: ChildProcess, onEnd: () => void) {
    this.#child = child;
    this.#onEnd = onEnd;
    const fail = (error: Error): void => {
      this.end();
      for (const { reject } of this.#questions.splice(0)) reject(error);
    };
    child.on('error', fail);
    child.stdin?.on('error', () => {});
    child.stdout
      ?.on('data', (chunk: Buffer) => this.#receive(chunk))
      // Only this pipe keeps a command line running, so the process's own end might never be heard.
      .on('close', () => fail(new MusterError('git cat-file ended before it answered.')));
    child.unref();
  }

  /** Undefined when there is no such object. */
  async ask(command: Question['command'], name: string): Promise<GitObject | undefined> {
    if (/\s/.test(name)) return undefined;
    const question = { command, ...Promise.withResolvers<GitObject | undefined>() };
    this.#questions.push(question);
    (this.#child.stdout as Socket | null)?.ref();
    this.#child.stdin?.write(`${command} ${name}\n`);
    return question.promise;
  }

  /** Questions that have been asked are still answered. */
  end(): void {
    clearTimeout(this.#idle);
    this.#child.stdin?.end();
    this.#onEnd();
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#missing -= chunk.length;
    if (this.#missing > 0) return;

    let data = Buffer.concat(this.#chunks);
    for (let start = data.indexOf('\n') + 1; start > 0; start = data.indexOf('\n') + 1) {
      const [id = '', , size] = data.toString('latin1', 0, start - 1).split(' ');
      const bytes = Number(size);
      const end = size && this.#questions[0]?.command === 'contents' ? start + bytes + 1 : start;
      this.#missing = end - data.length;
      if (this.#missing > 0) break;
      this.#questions
        .shift()
        ?.resolve(size ? { id, bytes, content: data.subarray(start, end - 1) } : undefined);
      data = data.subarray(end);
    }
    this.#chunks = [data];
    if (this.#questions.length > 0) return;
    // An idle reader must not keep a command line from ending.
    (this.#child.stdout as Socket).unref();
    this.#idle.refresh();
  }
}
