import { formatDollars } from '@muster/budget';
import { formatDuration, shortSha } from '@muster/events';
import type { ReactNode } from 'react';
import type { RunView } from '../../api.ts';
import { Plain } from './markdown.tsx';

const CHOOSERS: Partial<Record<string, string>> = {
  request: 'chosen by the request',
  agent: 'chosen by the agent’s file',
  parent: 'inherited from its parent',
  settings: 'chosen by the settings',
  default: 'Muster’s default',
};

export function SetupTab({ run: { setup, receipt, line } }: { run: RunView }): ReactNode {
  const { agent, model, tools, steps, usage } = setup;
  const count = (tokens: number): string => tokens.toLocaleString('en');
  const facts: [string, ReactNode, string?][] = [
    ['Agent', `${agent.name} (${agent.scope})`, agent.description],
    ['Model', model.model, [CHOOSERS[model.modelChosenBy], ...model.notes].join('. ')],
    ['Thinking', model.thinking, CHOOSERS[model.thinkingChosenBy]],
    [
      'Tools',
      tools.length > 0 ? (
        <div className="row">
          {tools.map((tool) => (
            <code key={tool}>{tool}</code>
          ))}
        </div>
      ) : (
        'None'
      ),
    ],
    [
      'Step budget',
      `${steps.used} of at most ${steps.most}`,
      steps.isFixed ? 'fixed by the agent’s file' : 'extended while it makes progress',
    ],
    ['Cost', `${formatDollars(receipt.costMicros)} of ${formatDollars(receipt.ceilingMicros)}`],
    ['Working time', `${formatDuration(receipt.timeMs)} of ${formatDuration(setup.timeCeilingMs)}`],
    [
      'Tokens',
      `${count(usage.fresh)} fresh, ${count(usage.output)} output`,
      `${count(usage.cacheRead)} read from the cache, ${count(usage.cacheWrite)} written to it`,
    ],
    [
      'Commit',
      <code key="commit" title={setup.commit}>
        {shortSha(setup.commit)}
      </code>,
    ],
    ['Run', <code key="run">{line.id}</code>],
  ];

  return (
    <div className="columns">
      <div className="stack">
        <TextCard title="Task" text={setup.task} />
        <TextCard title="System prompt" text={setup.system ?? 'The run has not been given one.'} />
      </div>
      <section className="card">
        <header>
          <h2>Setup</h2>
        </header>
        <dl className="inside details">
          {facts.map(([name, value, note]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                {value}
                {note && <small>{note}</small>}
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </div>
  );
}

function TextCard({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <section className="card">
      <header>
        <h2>{title}</h2>
      </header>
      <Plain text={text} />
    </section>
  );
}
