import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** Past this the parser would hold up the page. */
const LONGEST = 100_000;

const SAFELY: Components = {
  // Fetching an image would tell its server who is reading, and whatever the address holds.
  img: ({ alt }) => <em>[image{alt ? `: ${alt}` : ''}]</em>,
  a: ({ href, children }) =>
    href ? (
      <a href={href} rel="noreferrer nofollow">
        {children}
      </a>
    ) : (
      children
    ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  h1: 'h3',
  h2: 'h3',
};

/** Builds elements and never HTML, so a tag in the text is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (text.length > LONGEST) return <Plain text={text} />;
  return (
    <div className="prose">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={SAFELY}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

export function Plain({ text }: { text: string }): ReactNode {
  return (
    <pre className="plain" tabIndex={0}>
      {text}
    </pre>
  );
}
