// How the languages that queries are written in quote and escape text.

export interface Quoting {
  escape(text: string): string;
  unescape(written: string): string;
  /** Matches what does not close the string, though it may have a quote in it. */
  sequence?: RegExp;
}

export interface Syntax {
  /** Matches what opens a string. Its `quote` group also closes it. */
  opener: RegExp;
  comment?: RegExp;
  quoting(quote: string, prefix: string): Quoting;
  /** The quote for a new string. */
  preferredQuote: string;
}

const BACKSLASHED = /\\./y;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function backslashed(special: RegExp): Quoting {
  return {
    sequence: BACKSLASHED,
    escape: (text) => text.replace(special, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r'),
    unescape: (written) =>
      written.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gi, (_, unit?: string, byte?: string, other?: string) =>
        other ? (CONTROLS[other] ?? other) : String.fromCharCode(parseInt(unit ?? byte ?? '', 16)),
      ),
  };
}

function raw(quote: string): Quoting {
  return {
    escape(text) {
      if (text.includes(quote)) throw new Error(`a raw string cannot hold the ${quote} in ${text}`);
      return text;
    },
    unescape: (written) => written,
  };
}

const ordinary = (quote: string): Quoting => backslashed(new RegExp(`[\\\\${quote[0]}]`, 'g'));

function withDoubledBraces(inner: Quoting): Quoting {
  return {
    ...inner,
    escape: (text) => inner.escape(text).replace(/[{}]/g, '$&$&'),
    unescape: (written) => inner.unescape(written.replace(/([{}])\1/g, '$1')),
  };
}

const javaScript: Syntax = {
  opener: /(?<quote>['"`])/y,
  comment: /\/\/.*|\/\*.*?\*\//y,
  quoting: (quote) => (quote === '`' ? backslashed(/[\\`]|\$(?=\{)/g) : ordinary(quote)),
  preferredQuote: '"',
};

const python: Syntax = {
  opener: /(?<prefix>\b[rfbu]{1,2})?(?<quote>'''|"""|['"])/iy,
  comment: /#.*/y,
  quoting(quote, prefix) {
    const quoting = /r/i.test(prefix) ? { ...raw(quote), sequence: BACKSLASHED } : ordinary(quote);
    return /f/i.test(prefix) ? withDoubledBraces(quoting) : quoting;
  },
  preferredQuote: '"',
};

const shell: Syntax = {
  opener: /(?<!\\)(?<quote>['"])/y,
  comment: /(?<!\S)#.*/y,
  quoting: (quote) =>
    quote === "'"
      ? {
          sequence: /'\\''/y,
          escape: (text) => text.replaceAll("'", "'\\''"),
          unescape: (written) => written.replaceAll("'\\''", "'"),
        }
      : {
          sequence: BACKSLASHED,
          escape: (text) => text.replace(/[\\"$`]/g, '\\$&'),
          unescape: (written) => written.replace(/\\([\\"$`])/g, '$1'),
        },
  preferredQuote: '"',
};

const doubleQuoted: Syntax = { opener: /(?<quote>")/y, comment: /\/\/.*/y, quoting: ordinary, preferredQuote: '"' };
const lua: Syntax = { opener: /(?<quote>['"])/y, comment: /--.*/y, quoting: ordinary, preferredQuote: '"' };
const prose: Syntax = {
  opener: /(?<quote>`)/y,
  quoting: (quote) => ({ ...raw(quote), escape: String }),
  preferredQuote: '',
};

export function getSyntax(languageId: string): Syntax {
  if (/^(java|type)script|^(vue|svelte|astro|html)$/.test(languageId)) return javaScript;
  return { python, shellscript: shell, lua, markdown: prose, plaintext: prose }[languageId] ?? doubleQuoted;
}
