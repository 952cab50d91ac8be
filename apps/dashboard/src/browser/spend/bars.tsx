import { type ReactNode, useState } from 'react';

const SHOWN_AT_FIRST = 8;

interface Props {
  title: string;
  note?: string;
  bars: { name: string; value: string; share: number; isUrgent?: boolean }[];
}

export function Bars({ title, note, bars }: Props): ReactNode {
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <span className="muted">{note}</span>}
      </header>
      <ul className="inside bars">
        {bars.slice(0, most).map(({ name, value, share, isUrgent }) => (
          <li key={name}>
            <span title={name}>{name}</span>
            <span className="number">{value}</span>
            <div className={isUrgent ? 'bar urgent' : 'bar'}>
              <div style={{ width: `${Math.min(1, share) * 100}%` }} />
            </div>
          </li>
        ))}
        {bars.length > most && (
          <li>
            <button className="button" onClick={() => setMost(Infinity)}>
              Show all {bars.length}
            </button>
          </li>
        )}
      </ul>
    </section>
  );
}
