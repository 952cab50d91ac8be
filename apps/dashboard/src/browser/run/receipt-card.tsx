import { formatDollars, type Receipt } from '@muster/budget';
import { formatDuration } from '@muster/events';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

export function ReceiptCard({ receipt }: { receipt: Receipt }): ReactNode {
  return (
    <section className="card">
      <header>
        <h2>Receipt</h2>
        {receipt.doubts.map((doubt) => (
          <span key={doubt} className="badge">
            {doubt}
          </span>
        ))}
      </header>
      <div className="scrolls receipt">
        <table>
          <thead>
            <tr>
              <th>Agent</th>
              <th>Model</th>
              {['Steps', 'Fresh', 'Cached', 'Output', 'Time', 'Cost'].map((name) => (
                <th key={name} className="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {receipt.rows.map(({ id, agent, depth, models, steps, tokens, timeMs, ...money }) => (
              <tr key={id}>
                <td>
                  <Link href={`/runs/${id}`} style={{ marginLeft: depth * 14 }}>
                    {agent}
                  </Link>
                </td>
                <td className="muted">{models.join(', ')}</td>
                {[steps, tokens.fresh + tokens.cacheWrite, tokens.cacheRead, tokens.output].map(
                  (count, index) => (
                    <td key={index} className="number">
                      {count.toLocaleString('en')}
                    </td>
                  ),
                )}
                <td className="number">{formatDuration(timeMs)}</td>
                <td className="number">
                  {formatDollars(money.costMicros)}{' '}
                  <span className="muted">of {formatDollars(money.ceilingMicros)}</span>
                  {money.unconfirmedMicros > 0 && (
                    <small>{formatDollars(money.unconfirmedMicros)} unconfirmed</small>
                  )}
                  {money.overran && <small className="bad">over its reservation</small>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
