// Reads and writes a query in YAML, where a string may have no quotes.
import { parseDocument, type Scalar, visit } from 'yaml';
import type { Edit, QueryLocation } from './location.js';

type ScalarWithRange = Scalar & { range: [number, number, number]; source: string };

function scalarAt(text: string, start: number, end: number): { scalar: ScalarWithRange; isKey: boolean } | undefined {
  let found;
  visit(parseDocument(text), {
    Scalar(key, scalar) {
      const [from, to] = scalar.range ?? [0, 0];
      // Spaces after a plain scalar are not part of it until something follows them.
      const isInTrailingSpace = scalar.type === 'PLAIN' && to <= end && /^ *$/.test(text.slice(to, end));
      if (from < to && from <= start && (end <= to || isInTrailingSpace)) found = { scalar, isKey: key === 'key' };
    },
  });
  return found;
}

export function locateInYaml(text: string, start: number, end: number): QueryLocation {
  const { scalar, isKey } = scalarAt(text, start, end) ?? {};
  const [from, to] = scalar?.range ?? [start, end];
  const isQuoted = scalar?.type === 'QUOTE_DOUBLE' || scalar?.type === 'QUOTE_SINGLE';
  const isInQuotes = isQuoted && from < start && end < to;
  return {
    read(): string | undefined {
      const selected = text.slice(start, end);
      if (selected && isInQuotes) return String(parseDocument(text[from] + selected + text[from]).contents ?? '');
      if (selected && !isQuoted) return selected;
      // The keys of a task's `elements` are queries; other keys are names.
      return isKey && !isQuoted ? undefined : scalar?.source;
    },
    write(query: string): Edit {
      const quoted = JSON.stringify(query);
      if (!scalar) return { start, end, text: /[:,-]/.test(text[start - 1] ?? '') ? ` ${quoted}` : quoted };
      if (scalar.type === 'PLAIN') {
        const whole = text.slice(from, start) + query + text.slice(end, to);
        return { start: from, end: Math.max(to, end), text: JSON.stringify(whole) };
      }
      if (!isQuoted) return { start, end, text: query };
      if (!isInQuotes) return { start: from, end: to, text: quoted };
      return { start, end, text: scalar.type === 'QUOTE_DOUBLE' ? quoted.slice(1, -1) : query.replaceAll("'", "''") };
    },
  };
}
