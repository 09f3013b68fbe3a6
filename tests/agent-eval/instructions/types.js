/** @typedef {string} Selector CSS, or XPath if it starts with `/` or `(`. Any match will do. */

/** @typedef {(method: string, params?: object) => Promise<any>} Call The method has no `browser_`. */

/**
 * Something that the page saw happen.
 * @typedef {object} Sighting
 * @property {'press' | 'key' | 'value' | 'move' | 'scroll' | 'load'} type
 * @property {string} detail The button, the chord, the field's new value, the direction or the address.
 * @property {number} digest Of `detail`.
 * @property {string} element For people to read.
 * @property {Selector[]} within Those of the item's selectors that it happened in.
 * @property {Selector[]} leadsLike Those that match a link to the same address as this one.
 */

/**
 * @typedef {object} Testimony
 * @property {Sighting[]} sightings
 * @property {Selector[]} inView At the end.
 * @property {Selector[]} focused At the end.
 */

/**
 * One thing that must happen.
 * @typedef {object} Step
 * @property {string} kind
 * @property {Selector[]} selectors
 * @property {(sighting: Sighting, earlier: Sighting[]) => boolean} allows `earlier` are those that it has allowed.
 * @property {(own: Sighting[], testimony: Testimony) => boolean} isMet
 * @property {(hands: Hands) => Promise<unknown>} perform With direct methods, to check the oracle itself.
 */

/**
 * @typedef {object} Hands
 * @property {Call} call
 * @property {string} origin
 * @property {(selector: Selector) => Promise<string>} queryFor A tabd query for the first visible match.
 * @property {(selector: Selector) => Promise<number>} countOf Visible matches.
 */

/** @typedef {Record<string, [instruction: string, ...steps: Step[]][]>} InstructionSet By the name of the page. */

/** @typedef {{page: string, instruction: string, steps: Step[]}} Item */

export {};
