import { useMutation } from '@tanstack/react-query';
import { Check, Copy, Download } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { RunView } from '../../api.ts';
import { toast } from '../parts/toast.tsx';
import { Diff } from './diff.tsx';
import { Markdown, Plain } from './markdown.tsx';
import { markdownOf, passagesOf } from './passages.ts';

const CONFIRMATION_MS = 2000;

export function Transcript({ run }: { run: RunView }): ReactNode {
  const copy = useMutation({
    mutationFn: async () => navigator.clipboard.writeText(markdownOf(run)),
    onSuccess: (): void => void setTimeout(() => copy.reset(), CONFIRMATION_MS),
    onError: () => toast(new Error('The browser would not let this page copy. Use Download instead.')),
  });

  function download(): void {
    const href = URL.createObjectURL(new Blob([markdownOf(run)], { type: 'text/markdown' }));
    Object.assign(document.createElement('a'), { href, download: `${run.line.id}.md` }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <div className="row">
        <p className="muted">Everything that the model was told and said in this run, in order.</p>
        <button className="button end" onClick={() => copy.mutate()} aria-live="polite">
          {copy.isSuccess ? (
            <>
              <Check /> Copied
            </>
          ) : (
            <>
              <Copy /> Copy as Markdown
            </>
          )}
        </button>
        <button className="button" onClick={download}>
          <Download /> Download
        </button>
      </div>
      <div className="card transcript">
        {passagesOf(run).map(({ title, blocks }, index) => (
          <section key={index}>
            <h2>{title}</h2>
            <div className="stack">
              {blocks.map(({ label, language, text }, position) => (
                <Fragment key={position}>
                  {label && <h3>{label}</h3>}
                  {language === 'markdown' && <Markdown text={text} />}
                  {language === 'diff' && <Diff diff={text} />}
                  {(language === 'text' || language === 'json') && <Plain text={text} />}
                </Fragment>
              ))}
            </div>
          </section>
        ))}
      </div>
    </>
  );
}
