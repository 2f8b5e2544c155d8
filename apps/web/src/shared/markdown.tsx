import { Badge, Code, Typography } from '@mantine/core';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { OutsideLink } from './links';

const COMPONENTS: Components = {
  // Fetching an image would tell its host what was being read.
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
};

/** The server's last note. If a model imitates it with a link of its own, the server's notes still follow. */
const VERIFIED_NOTE = /\*\*Verified links\.\*\*.*\n\n((?:- <https?:\/\/[^\s<>"'`\]]+>\n)+)$/;

function verifiedLinksIn(answer: string): string[] {
  return VERIFIED_NOTE.exec(answer)?.[1]?.match(/(?<=<)[^>]+/g) ?? [];
}

interface MarkdownProps {
  /** The server has ended it, and so has checked its links. */
  isFinished: boolean;
  children: string;
}

/** A model's answer. HTML in it is shown as text, and so is every link that the server has not verified. */
export function Markdown({ isFinished, children }: MarkdownProps): ReactNode {
  const verified = isFinished ? verifiedLinksIn(children) : [];
  const a: Components['a'] = ({ href = '', children: label }) =>
    verified.includes(href) ? (
      <OutsideLink href={href}>{label}</OutsideLink>
    ) : (
      <>
        {label !== href && label} {href && <Code>{href}</Code>}{' '}
        <Badge component="span" color="yellow" size="xs">
          Unverified
        </Badge>
      </>
    );
  return (
    <Typography className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={{ ...COMPONENTS, a }}>
        {children}
      </ReactMarkdown>
    </Typography>
  );
}
