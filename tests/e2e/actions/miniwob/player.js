// All that a policy may do: look, query and act.

/** A query for the element of this role and exact name. */
export const named = (role, name) => `role=${role} text=${JSON.stringify(name)}`;

/** The index, from 0, that a goal gives as "3rd". */
export const parseOrdinalIndex = (goal) => Number(goal.match(/(\d+)(st|nd|rd|th)\b/)[1]) - 1;

export function createPlayer(call) {
  const click = (element) => call('click', { element });
  const fill = (element, text) => call('fill', { element, text: String(text) });
  const submit = () => click(named('button', 'Submit'));
  const look = async (element) => (await call('snapshot', { element })).text;
  return {
    click,
    fill,
    submit,
    look,
    all: async (query) => (await call('query', { query })).elements,
    waitFor: (element) => call('wait_for', { element, timeoutMs: 5000 }),
    clickAt: (rect) => call('click', { rect }),
    hover: (element) => call('hover', { element }),
    check: (element) => call('check', { element }),
    select: (element, ...options) => call('select', { element, options }),
    press: (element, key) => call('press_key', { element, key }),
    /** The page's runs of plain text, after the title and the goal. */
    async texts() {
      const lines = (await look()).split('\n').slice(2).join('\n');
      return [...lines.matchAll(/(?:^ *|\| )("(?:[^"\\]|\\.)*")/gm)].map(([, text]) => JSON.parse(text));
    },
    /** Fills the last text field and submits. */
    async answer(text) {
      await fill('role=textbox nth=-1', text);
      await submit();
    },
  };
}
