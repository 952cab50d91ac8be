import type { Problem } from '@muster/registry';
import type { ReactNode } from 'react';
import { Notice } from '../parts/states.tsx';
import { Ticked } from '../parts/ticked.tsx';

export function Problems({ problems, showsPaths }: { problems: Problem[]; showsPaths?: boolean }): ReactNode {
  return problems.map(({ path, line, message, severity }, index) => (
    <Notice key={index} tone={severity === 'error' ? 'bad' : 'warn'}>
      {showsPaths && (
        <>
          <code>{path}</code>{' '}
        </>
      )}
      {line !== undefined && <strong>Line {line}: </strong>}
      <Ticked text={message} />
    </Notice>
  ));
}
