import type { MarkedToken, Token, Tokens } from 'marked';
import { code, column, paragraph, subheading, table } from './blocks';
import type { Block } from './document';
import { clipped } from './text';

/** Markdown as blocks of plain text. HTML in it stays text, and links and images only show their address. */
export async function markdownBlocks(markdown: string): Promise<Block[]> {
  const { lexer } = await import('marked');
  return blocksOf(lexer(markdown));
}

function blocksOf(tokens: readonly Token[]): Block[] {
  return (tokens as MarkedToken[]).flatMap((token): Block[] => {
    switch (token.type) {
      case 'space':
      case 'hr':
        return [];
      case 'heading':
        return [subheading(plain(token.tokens))];
      case 'code':
        return [code(token.text)];
      case 'blockquote':
        return blocksOf(token.tokens);
      case 'list':
        return listBlocks(token);
      case 'table':
        return table(
          token.rows,
          token.header.map(({ tokens: heading }, index) =>
            column(plain(heading), 1, (row: Tokens.TableCell[]) =>
              clipped(plain(row[index]?.tokens ?? []), 400),
            ),
          ),
          { empty: token.raw },
        );
      default:
        return [paragraph(plain([token]))];
    }
  });
}

/** What is nested in an item, such as its command, follows it. */
function listBlocks({ items, ordered, start }: Tokens.List): Block[] {
  return items.flatMap(({ tokens }, index) => {
    const opensWithText = ['text', 'paragraph'].includes(tokens[0]?.type ?? '');
    const item = opensWithText ? plain(tokens.slice(0, 1)) : '';
    return [
      { kind: 'list', items: [item], start: ordered ? Number(start) + index : undefined },
      ...blocksOf(tokens.slice(opensWithText ? 1 : 0)),
    ];
  });
}

function plain(tokens: readonly Token[]): string {
  return (tokens as MarkedToken[])
    .map((token) => {
      const text =
        'tokens' in token && token.tokens ? plain(token.tokens) : 'text' in token ? token.text : token.raw;
      return 'href' in token && token.href !== text ? `${text} (${token.href})` : text;
    })
    .join('');
}
