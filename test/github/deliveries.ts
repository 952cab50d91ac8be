import { createHmac, randomUUID } from 'node:crypto';
import PQueue from 'p-queue';
import type { Faults } from './faults.ts';
import { type WebhookEvent, type World, app } from './state/world.ts';
import type { Traffic } from './traffic.ts';

export const webhookSecret = 'stand-in-webhook-secret';

type Message = WebhookEvent & { guid: string; redelivery: boolean };

export interface Delivery extends Message {
  id: bigint;
  /** The App's answer; 502 when it was dropped, unreachable or silent for ten seconds. */
  status: number;
  durationMs: number;
  deliveredAt: string;
}

/** Signs webhooks and sends them to the App. Like GitHub, it never retries by itself. */
export class Deliveries {
  readonly log: Delivery[] = [];
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #pending = new Set<Promise<unknown>>();
  readonly #world: World;
  readonly #faults: Faults;
  #url?: string;

  constructor(world: World, faults: Faults, traffic: Traffic) {
    this.#world = world;
    this.#faults = faults;
    world.on('webhook', (event) => {
      traffic.record({ kind: 'webhook', ...event });
      if (this.#url) this.#dispatch({ ...event, guid: randomUUID(), redelivery: false });
    });
  }

  deliverTo(url: string, concurrency: number): void {
    this.#url = url;
    this.#queue.concurrency = concurrency;
  }

  redeliver({ name, payload, guid }: Delivery): void {
    this.#dispatch({ name, payload, guid, redelivery: true });
  }

  async settled(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all(this.#pending);
  }

  #dispatch(message: Message): void {
    const { name, payload } = message;
    const fault = this.#faults.forDelivery(payload.action ? [name, `${name}.${payload.action}`] : [name]);
    const deliver = async () => {
      if (fault.delayMs > 0) await this.#world.pause(fault.delayMs);
      const copies = fault.repeat ? [message, message] : [message];
      await this.#queue.addAll(copies.map((copy) => () => this.#attempt(copy, fault.drop)));
    };
    const start = () => {
      const work = deliver().finally(() => this.#pending.delete(work));
      this.#pending.add(work);
    };
    if (fault.held) fault.held.push(start);
    else start();
  }

  async #attempt(message: Message, drop = false): Promise<void> {
    const started = performance.now();
    const status = drop ? 502 : await this.#post(message).catch(() => 502);
    const id = 3_800_000_000_000_000_001n + BigInt(this.log.length);
    const durationMs = performance.now() - started;
    this.log.push({ ...message, id, status, durationMs, deliveredAt: this.#world.timestamp() });
    this.#world.emit('change');
  }

  async #post({ name, payload, guid }: Message): Promise<number> {
    const body = JSON.stringify(payload);
    const response = await fetch(this.#url!, {
      method: 'POST',
      body,
      signal: AbortSignal.any([this.#world.closing.signal, AbortSignal.timeout(10_000)]),
      headers: {
        'content-type': 'application/json',
        'user-agent': 'GitHub-Hookshot/stand-in',
        'x-github-event': name,
        'x-github-delivery': guid,
        'x-github-hook-installation-target-id': String(app.id),
        'x-github-hook-installation-target-type': 'integration',
        'x-hub-signature-256': `sha256=${createHmac('sha256', webhookSecret).update(body).digest('hex')}`,
      },
    });
    await response.arrayBuffer();
    return response.status;
  }
}
