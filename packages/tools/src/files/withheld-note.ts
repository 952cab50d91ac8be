import { count } from '../shared/wording.ts';

/** Without this an agent takes "no matches" for "not there". */
export function withheldNote(files: number): string | false {
  return (
    files > 0 &&
    `[Permission rules keep ${count(files, 'file')} out of this search. To ask for one, read it by its path.]`
  );
}
