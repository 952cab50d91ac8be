export interface Identity {
  name: string;
  email: string;
  date: string;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  author: Identity;
  committer: Identity;
  message: string;
  signed: boolean;
}

export type Commit = NewCommit & { sha: string };

/** Not a real signature: it marks, in the object itself, a commit that GitHub would have signed. */
export const signature = '-----BEGIN PGP SIGNATURE-----\n\nstand-in\n-----END PGP SIGNATURE-----';
const signatureHeader = `gpgsig ${signature.replaceAll('\n', '\n ')}`;

export function formatCommit(commit: NewCommit): string {
  const headers = [
    `tree ${commit.tree}`,
    ...commit.parents.map((parent) => `parent ${parent}`),
    `author ${formatIdentity(commit.author)}`,
    `committer ${formatIdentity(commit.committer)}`,
    ...(commit.signed ? [signatureHeader] : []),
  ];
  return `${headers.join('\n')}\n\n${commit.message}`;
}

export function parseCommit(sha: string, text: string): Commit {
  const headers = text.slice(0, text.indexOf('\n\n'));
  const values = (name: string) =>
    headers
      .split('\n')
      .filter((line) => line.startsWith(`${name} `))
      .map((line) => line.slice(name.length + 1));
  return {
    sha,
    tree: values('tree').join(),
    parents: values('parent'),
    author: parseIdentity(values('author').join()),
    committer: parseIdentity(values('committer').join()),
    message: text.slice(headers.length).trim(),
    signed: headers.includes(signatureHeader),
  };
}

function formatIdentity({ name, email, date }: Identity): string {
  return `${name} <${email}> ${Math.floor(Date.parse(date) / 1000)} +0000`;
}

function parseIdentity(line: string): Identity {
  const [, name = '', email = '', seconds] = /^(.*) <(.*)> (\d+)/.exec(line) ?? [];
  return { name, email, date: new Date(Number(seconds) * 1000).toISOString().replace('.000', '') };
}
