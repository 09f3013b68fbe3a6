// Reads and writes a query in a line of source code.
import { type Quoting, getSyntax, type Syntax } from './quoting.js';
import type { Edit, QueryLocation } from './location.js';

interface Literal {
  /** Of the contents, without the quotes. */
  start: number;
  end: number;
  quoteLength: number;
  quoting: Quoting;
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function lengthAt(pattern: RegExp | undefined, text: string, offset: number): number {
  return (pattern && matchAt(pattern, text, offset)?.[0].length) ?? 0;
}

/** Only the cursor's line is read, so that a regular expression or a stray quote elsewhere cannot mislead. */
function parseLineLiterals(text: string, offset: number, syntax: Syntax): Literal[] {
  const lineEnd = offset + text.slice(offset).search(/\r?\n|$/);
  const literals: Literal[] = [];
  let at = text.slice(0, offset).lastIndexOf('\n') + 1;
  while (at < lineEnd) {
    const opened = matchAt(syntax.opener, text, at);
    if (!opened?.groups) {
      at += lengthAt(syntax.comment, text, at) || 1;
      continue;
    }
    const { quote = '', prefix = '' } = opened.groups;
    const quoting = syntax.quoting(quote, prefix);
    const start = at + opened[0].length;
    let end = start;
    while (end < lineEnd) {
      const escaped = lengthAt(quoting.sequence, text, end);
      if (!escaped && text.startsWith(quote, end)) break;
      end += escaped || 1;
    }
    literals.push({ start, end: Math.min(end, lineEnd), quoteLength: quote.length, quoting });
    at = end + quote.length;
  }
  return literals;
}

export function locateInCode(text: string, start: number, end: number, languageId: string): QueryLocation {
  const syntax = getSyntax(languageId);
  const literals = parseLineLiterals(text, start, syntax);
  const around = literals.find((literal) => literal.start <= start && end <= literal.end);
  return {
    read(): string | undefined {
      if (around && start < end) return around.quoting.unescape(text.slice(start, end));
      const touched = literals.find(
        (each) => each.start - each.quoteLength <= start && end <= each.end + each.quoteLength,
      );
      if (touched) return touched.quoting.unescape(text.slice(touched.start, touched.end));
      return text.slice(start, end);
    },
    write(query: string): Edit {
      if (around) return { start, end, text: around.quoting.escape(query) };
      const quote = syntax.preferredQuote;
      return { start, end, text: quote + syntax.quoting(quote, '').escape(query) + quote };
    },
  };
}
