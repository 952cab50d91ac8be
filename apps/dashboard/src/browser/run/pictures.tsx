import type { ReactNode } from 'react';
import type { ExhibitView, PictureView } from '../../api.ts';
import { BASE } from '../server.ts';

export function Gallery({ runId, exhibits }: { runId: string; exhibits: ExhibitView[] }): ReactNode {
  return (
    <section className="card">
      <header>
        <h2>Pictures</h2>
      </header>
      <div className="inside pictures">
        {exhibits.map(({ subject, before, latest }, index) =>
          before ? (
            <div key={index} className="pictures">
              <Picture runId={runId} digest={before} subject={`${subject}, before`} />
              <Picture runId={runId} digest={latest} subject={`${subject}, after`} />
            </div>
          ) : (
            <Picture key={index} runId={runId} digest={latest} subject={subject} />
          ),
        )}
      </div>
    </section>
  );
}

export function Picture({
  runId,
  digest,
  subject = 'What the model was shown',
}: PictureView & { runId: string }): ReactNode {
  const address = `${BASE}/api/runs/${runId}/pictures/${digest}`;
  return (
    <figure>
      <a href={address} target="_blank" title="Open at full size">
        <img src={address} alt={subject} loading="lazy" />
      </a>
      <figcaption aria-hidden>{subject}</figcaption>
    </figure>
  );
}
