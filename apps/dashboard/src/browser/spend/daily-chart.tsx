import { formatDollars } from '@muster/budget';
import { DAY_MS, type Micros } from '@muster/events';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Spend } from '../../api.ts';

/** A ceiling this many times the dearest day would flatten the bars, so it is named and not drawn. */
const FAR_ABOVE = 4;
const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** A slider, to the keyboard and a screen reader: the arrow keys read out one day after another. */
export function DailyChart({ days, ceiling }: { days: Spend['days']; ceiling?: Micros }): ReactNode {
  const [pointedAt, point] = useState(Infinity);
  const last = days.length - 1;
  const index = Math.min(pointedAt, last);
  const { day = 0, cost = 0 } = days[index] ?? {};
  const reading = `${dateOf(day)}: ${formatDollars(cost)}`;

  const dearest = Math.max(...days.map((each) => each.cost));
  const drawn = ceiling !== undefined && ceiling <= dearest * FAR_ABOVE ? ceiling : undefined;
  const top = roundedUp(Math.max(dearest, (drawn ?? 0) * 1.05, 10_000));
  const heightOf = (amount: Micros): string => `${(100 * amount) / top}%`;

  function step({ key }: KeyboardEvent): void {
    point(Math.max(0, index + (STEPS[key] ?? 0)));
  }

  return (
    <section className="card">
      <header>
        <h2>By day</h2>
        <span className="muted">
          UTC{ceiling !== undefined && `, against a daily ceiling of ${formatDollars(ceiling)}`}
        </span>
        <strong className="end number">{reading}</strong>
      </header>
      <div className="chart">
        <div className="scale" aria-hidden>
          {[top, top / 2, 0].map((amount) => (
            <span key={amount}>{formatDollars(amount)}</span>
          ))}
        </div>
        <div
          className="plot"
          role="slider"
          tabIndex={0}
          aria-label="Spend by day"
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={index}
          aria-valuetext={reading}
          onKeyDown={step}
        >
          {days.map((each, position) => (
            <div
              key={each.day}
              className={position === index ? 'column pointed' : 'column'}
              onPointerEnter={() => point(position)}
            >
              {each.cost > 0 && <div style={{ height: heightOf(each.cost) }} />}
            </div>
          ))}
          {drawn !== undefined && (
            <div className="ceiling" style={{ bottom: heightOf(drawn) }}>
              Daily ceiling
            </div>
          )}
        </div>
        <div className="dates" aria-hidden>
          {[0, Math.round(last / 2), last].map((position, place) => (
            <span key={place}>{dateOf(days[position]?.day ?? 0)}</span>
          ))}
        </div>
      </div>
    </section>
  );
}

function dateOf(day: number): string {
  return new Date(day * DAY_MS).toLocaleDateString(undefined, {
    day: 'numeric',
    month: 'short',
    timeZone: 'UTC',
  });
}

/** To a figure whose half is round too. */
function roundedUp(amount: Micros): Micros {
  const magnitude = 10 ** Math.floor(Math.log10(amount));
  return magnitude * ([1, 2, 3, 4, 6, 8].find((multiple) => multiple * magnitude >= amount) ?? 10);
}
